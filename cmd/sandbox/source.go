package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// source fills a new frame with a built-in scene or a scene file, as often as asked.
// Only for a file does it return a scene.
type source func(*sync.Frame) (*scene.Scene, error)

// findSource looks up -scene. A built-in name wins over a file of that name.
func findSource(v *flagValues, given []string, stderr io.Writer) (source, error) {
	ignore := func(flags ...string) {
		for _, name := range flags {
			if slices.Contains(given, name) {
				fmt.Fprintf(stderr, "sandbox: warning: -%s has no effect on scene %s\n", name, v.sceneName)
			}
		}
	}
	var known []string
	for _, s := range scenes.All() {
		if s.Name == v.sceneName {
			if !s.HasMoving {
				ignore("moving")
			}
			if s.MaxN == 0 {
				ignore("n", "seed")
			}
			if v.watch && v.scripts == "" {
				return nil, usagef("-watch has nothing to watch in the built-in scene %s; give -scene a file, or add -scripts DIR", s.Name)
			}
			return builtIn(s, v, given)
		}
		known = append(known, s.Name)
	}
	if info, err := os.Stat(v.sceneName); (err != nil || info.IsDir()) && !strings.ContainsAny(v.sceneName, `./\`) {
		return nil, usagef("unknown scene %q; use one of %s, or the path of a scene file", v.sceneName, strings.Join(known, ", "))
	}
	ignore("n", "moving", "seed")
	return func(frame *sync.Frame) (*scene.Scene, error) {
		return sync.NewRegistry().LoadFile(frame.World(), v.sceneName)
	}, nil
}

func builtIn(s scenes.Scene, v *flagValues, given []string) (source, error) {
	p := s.Defaults
	if slices.Contains(given, "n") {
		p.N, p.Moving = v.n, min(p.Moving, v.n)
	}
	if slices.Contains(given, "moving") {
		p.Moving = v.moving
	}
	p.Seed = uint64(v.seed)
	if err := s.Check(p); err != nil {
		return nil, usageError(err.Error())
	}
	return func(frame *sync.Frame) (*scene.Scene, error) { return nil, s.Build(frame, p) }, nil
}
