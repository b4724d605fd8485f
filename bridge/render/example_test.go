package render_test

import (
	"fmt"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, 5), render.Fill(geom.Circle(0.5), render.Hex(0xd9913b)))
	camera := w.Spawn(render.Camera{Height: 20})
	w.Spawn(render.Camera{Height: 100, Viewport: render.Viewport{X: 0.75, Y: 0.75, Width: 0.25, Height: 0.25}})

	frame, err := sync.New(w, sync.Config{Render: soft.New()})
	if err == nil {
		err = frame.Tick(0, nil, image.Pt(320, 200))
	}
	if err != nil {
		log.Fatal(err)
	}

	view, _ := render.ViewsOf(w).Of(camera)
	fmt.Println("the ball is at", view.WorldToScreen(geom.V(0, 5)))
	// Output: the ball is at {160 50}
}
