// Particles opens a window on a camp fire, a fountain and a firework. It shows a
// drawable of your own: a component that is culled and sorted like a sprite.
package main

import (
	"errors"
	"log"

	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/sync"
)

func run() error {
	win, err := window.Open(window.Config{Title: "Particles"})
	if err != nil {
		return err
	}
	defer win.Close()
	gl, err := opengl.New()
	if err != nil {
		return err
	}
	frame, err := newFrame(sync.Config{Render: gl})
	if err != nil {
		return err
	}
	if err = pitchCamp(frame); err == nil {
		err = win.Run(frame.Tick)
	}
	return errors.Join(err, frame.Close())
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
