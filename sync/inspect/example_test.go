package inspect_test

import (
	"log"

	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/inspect"
)

func Example() {
	win, err := window.Open(window.Config{})
	if err != nil {
		log.Fatal(err)
	}
	renderer, err := opengl.New()
	if err != nil {
		log.Fatal(err)
	}
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Render: renderer})
	if err != nil {
		log.Fatal(err)
	}

	if err := inspect.Attach(frame, inspect.Config{Scale: win.Scale}); err != nil {
		log.Fatal(err)
	}
	if err := win.Run(frame.Tick); err != nil {
		log.Fatal(err)
	}
}
