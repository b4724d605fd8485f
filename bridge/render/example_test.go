package render_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// A game leaves the passes to package sync; this runs one frame by hand.
func Example() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, 5), render.Fill(geom.Circle(0.5), render.Hex(0xd9913b)))
	camera := w.Spawn(render.Camera{Height: 20})
	w.Spawn(render.Camera{Height: 100, Viewport: render.Viewport{X: 0.75, Y: 0.75, Width: 0.25, Height: 0.25}})

	bridge := render.New(w, soft.New())
	transform.PropagatorOf(w).Run()
	bridge.Push()
	uploaded, uploadErr := bridge.Upload()
	_, graphErr := bridge.Graph(320, 200)
	bridge.Cull()
	bridge.Draw()
	submitted, submitErr := bridge.Submit()
	if err := errors.Join(uploadErr, graphErr, submitErr, bridge.Close()); err != nil {
		log.Fatal(err)
	}

	view, _ := ecs.ReadResource[render.Views](w).Get().Of(camera)
	fmt.Println(uploaded.Sent, "record,", submitted.DrawCalls, "draw calls, ball at", view.WorldToScreen(geom.V(0, 5)))
	// Output: 1 record, 2 draw calls, ball at {160 50}
}
