package opengl_test

import (
	"errors"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

// The window comes first and goes last, since the backend lives in its context.
func Example() {
	w := ecs.NewWorld()
	w.Spawn(render.Fill(geom.Circle(1), render.Hex(0xff8000)))

	win, err := window.Open(window.Config{})
	if err != nil {
		log.Fatal(err)
	}
	renderer, err := opengl.New()
	if err != nil {
		log.Fatal(err)
	}
	frame, err := sync.New(w, sync.Config{Render: renderer})
	if err == nil {
		err = errors.Join(win.Run(frame.Tick), frame.Close())
	}
	win.Close()
	if err != nil {
		log.Fatal(err)
	}
}
