package ebiten_test

import (
	"log"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/ebiten"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Hand Tandem the loop. This is the body of func main.
func Example() {
	err := ebiten.Main(func() error {
		win, err := ebiten.Open(ebiten.Config{Title: "Falling"})
		if err != nil {
			return err
		}
		defer win.Close()

		w := ecs.NewWorld()
		frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: ebiten.New()})
		if err != nil {
			return err
		}
		ball := geom.Circle(1)
		w.Spawn(render.Camera{Height: 20})
		w.Spawn(transform.At(0, 8), physics.Body{}, physics.Collider{Shape: ball}, render.Fill(ball, render.Hex(0xf2a541)))
		return win.Run(frame.Tick)
	})
	if err != nil {
		log.Fatal(err)
	}
}
