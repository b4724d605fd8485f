package main

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// act is a scene that the sandbox can put on its stage.
type act struct {
	name string
	// controls names the keys that the scene reads, if that is known.
	controls string
	load     source
}

// playlist is the scenes that the user can page through: the built-in ones at
// their default sizes, and the one from the command line as it was given.
type playlist struct {
	acts []act
	// at is the one on the stage. Tried moves on past one that did not load.
	at, tried int
}

func newPlaylist(o *options) playlist {
	var p playlist
	for _, s := range scenes.All() {
		params := s.Defaults
		params.Seed = uint64(o.seed)
		p.acts = append(p.acts, act{s.Name, s.Controls, func(frame *sync.Frame) (*scene.Scene, error) { return nil, s.Build(frame, params) }})
	}
	if p.at = slices.IndexFunc(p.acts, func(a act) bool { return a.name == o.sceneName }); p.at < 0 {
		p.at, p.acts = len(p.acts), append(p.acts, act{name: o.sceneName})
	}
	p.acts[p.at].load, p.tried = o.scene, p.at
	return p
}

func (p *playlist) current() act { return p.acts[p.at] }

// turn offers open the scene that is by places away, or with 0 the present one.
func (p *playlist) turn(by int, open func(act) error) error {
	if by == 0 {
		p.tried = p.at
	}
	p.tried = (p.tried + by + len(p.acts)) % len(p.acts)
	err := open(p.acts[p.tried])
	if err == nil {
		p.at = p.tried
	}
	return err
}
