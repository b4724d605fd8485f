// Package replay records what a run's frames were given, and plays it back.
//
// A [Recorder] streams each [Frame] to a file before it runs, with the state hashes of the
// one before. A [Player] hands the same frames to a program that has built the same world,
// and names the first step at which the hashes differ. The format is in docs/rollback.md.
package replay

import (
	"image"
	"maps"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync"
)

// Frame is what one frame takes from outside: the arguments of [sync.Frame.Tick].
type Frame struct {
	Elapsed time.Duration
	Input   input.State
	Size    image.Point
	// Scale is the window's, for a game that lays anything out by it: from 0, for none, to 64.
	Scale float64
}

// Info says what was run, such as the scene and its options. A player compares it to explain
// a difference. The keys "build", "platform" and "physics" are filled in unless they are given.
type Info map[string]string

func describe(frame *sync.Frame, given Info) Info {
	info := Info{"build": build(), "platform": runtime.GOOS + "/" + runtime.GOARCH, "physics": frame.Physics().Backend().Info().Name}
	maps.Copy(info, given)
	return info
}

// build leaves out the settings that cannot change a result.
func build() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return runtime.Version()
	}
	parts := []string{info.Main.Path, info.Main.Version, info.GoVersion}
	for _, s := range info.Settings {
		if s.Key == "vcs.revision" || s.Key == "GOAMD64" || s.Key == "-gcflags" {
			parts = append(parts, s.Key+"="+s.Value)
		}
	}
	return strings.Join(parts, " ")
}
