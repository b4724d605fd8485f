// Boxes opens a window in which boxes fall onto the ground.
package main

import (
	"log"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func main() {
	w, ground, box := ecs.NewWorld(), geom.Box(30, 1), geom.Box(1, 1)
	w.Spawn(transform.At(0, 8), render.Camera{Height: 20})
	w.Spawn(transform.At(0, -0.5), physics.Solid(ground), render.Fill(ground, render.Hex(0x39465e)))
	for i := range 60 {
		at := transform.At(float64(i%5-2)*1.5, 4+float64(i)*0.5).Turned(float64(i))
		w.Spawn(at, physics.Dynamic(), physics.Solid(box), render.Fill(box, render.Hex(0xf29e4c)))
	}

	win := must(window.Open(window.Config{Title: "Boxes"}))
	frame := must(sync.New(w, sync.Config{Physics: box2d.New(), Render: must(opengl.New())}))
	if err := win.Run(frame.Tick); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
