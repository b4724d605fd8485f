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

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// Frame is what one frame takes from outside: the arguments of [sync.Frame.Tick].
type Frame struct {
	Elapsed time.Duration
	Input   input.State
	Size    image.Point
	// Scale is the window's, for a game that lays anything out by it.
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

// witness gathers the hashes of a frame's steps.
type witness struct {
	frame *sync.Frame
	// hashes has one for each step since the last take, and steps their numbers.
	hashes, steps []uint64
	time          ecs.Resource[schedule.Time]
}

func (w *witness) watch(frame *sync.Frame) error {
	clock := ecs.ReadResource[schedule.Time](frame.World())
	err := frame.AddMirror(sync.Mirror{Name: "replay", Step: func(sync.MirrorState) profile.Counts {
		if w.frame == frame && !clock.Peek().Repeated {
			w.hashes, w.steps = append(w.hashes, frame.Hash()), append(w.steps, clock.Peek().Steps)
		}
		return profile.Counts{}
	}})
	if err == nil {
		w.frame, w.time = frame, clock
	}
	return err
}

// take returns the hashes of the steps and then that of the present, with the numbers of the
// steps. They are valid until the next step.
func (w *witness) take() (hashes, steps []uint64) {
	hashes, steps = append(w.hashes, w.frame.Hash()), w.steps
	w.hashes, w.steps = hashes[:0], steps[:0]
	return hashes, steps
}
