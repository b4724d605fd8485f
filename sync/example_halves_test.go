package sync_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

func ExampleFrame_Simulate() {
	w := ecs.NewWorld()
	ball := w.Spawn(physics.Dynamic(), render.Fill(geom.Circle(0.5), render.Hex(0xffffff)))
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New()})

	for i := 0; err == nil && i < 60; i++ {
		err = frame.Simulate(time.Second/60, nil)
	}
	if err == nil {
		err = frame.Draw(image.Pt(320, 180)) // one picture for all sixty
	}

	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f m/s\n", ecs.Read[physics.Velocity](w).MustGet(ball).Linear.Y)
	// Output: -10 m/s
}
