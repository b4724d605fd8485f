package sandbox

import (
	"os"
	"strings"

	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/sync"
)

// source is a scene that can be put on a stage.
type source struct {
	name string
	// controls names the keys that the scene reads, if that is known.
	controls string
	// load returns nil for a scene that is built by code.
	load func(*sync.Frame) (document, error)
}

// document is a scene that was read from files.
type document interface {
	files() []string
	// reload reads them again. On an error the world is as it was.
	reload() error
}

// findSource looks up -scene. The name of a scene in code wins over a file of that name.
func (p *program) findSource(o *options) (source, error) {
	ignore := func(flag string, unused bool) {
		if unused && o.given[flag] {
			p.log.Printf("warning: -%s has no effect on scene %s", flag, o.scene)
		}
	}
	var known []string
	for _, s := range p.config.Scenes {
		if s.Name == o.scene {
			ignore("moving", s.Defaults.Moving == 0)
			ignore("n", s.Defaults.N == 0)
			ignore("seed", s.Defaults.Seed == 0)
			if o.watch && o.scripts == "" {
				return source{}, usagef("-watch has nothing to watch in the built-in scene %s; give -scene a file, or add -scripts DIR", s.Name)
			}
			params, err := s.params(o)
			return s.source(params), err
		}
		known = append(known, s.Name)
	}
	if info, err := os.Stat(o.scene); (err != nil || info.IsDir()) && !strings.ContainsAny(o.scene, `./\`) {
		if len(known) == 0 {
			return source{}, usagef("there is no scene %q; give -scene the path of a scene file", o.scene)
		}
		return source{}, usagef("unknown scene %q; use one of %s, or the path of a scene file", o.scene, strings.Join(known, ", "))
	}
	for _, flag := range []string{"n", "moving", "seed"} {
		ignore(flag, true)
	}
	if isMap(o.scene) {
		return mapSource(p.config.Registry, o)
	}
	return source{name: o.scene, load: func(frame *sync.Frame) (document, error) {
		loaded, err := p.config.Registry.LoadFile(frame.World(), o.scene)
		return sceneFile{o.scene, loaded}, err
	}}, nil
}

type sceneFile struct {
	path  string
	scene *scene.Scene
}

func (f sceneFile) files() []string { return []string{f.path} }
func (f sceneFile) reload() error   { return f.scene.Reload() }

func (s *Scene) source(params Params) source {
	return source{s.Name, s.Controls, func(frame *sync.Frame) (document, error) { return nil, s.Build(frame, params) }}
}

// seeded returns the scene's defaults, with -seed.
func (s *Scene) seeded(o *options) Params {
	params := s.Defaults
	if o.given["seed"] && params.Seed != 0 {
		params.Seed = uint64(o.seed)
	}
	return params
}

// params returns the scene's defaults, with all the flags that it has a use for.
func (s *Scene) params(o *options) (Params, error) {
	params := s.seeded(o)
	if o.given["n"] && s.Defaults.N != 0 {
		params.N, params.Moving = o.n, min(params.Moving, o.n)
	}
	if o.given["moving"] && s.Defaults.Moving != 0 {
		params.Moving = o.moving
	}
	switch {
	case s.MaxN > 0 && (params.N < 0 || params.N > s.MaxN):
		return params, usagef("scene %s: n is %d; it must be from 0 to %d", s.Name, params.N, s.MaxN)
	case params.N < 0:
		return params, usagef("scene %s: n is %d; it must be 0 or more", s.Name, params.N)
	case params.Moving < 0 || params.Moving > params.N && s.Defaults.N != 0:
		return params, usagef("scene %s: moving is %d; it must be from 0 to n, which is %d", s.Name, params.Moving, params.N)
	}
	return params, nil
}
