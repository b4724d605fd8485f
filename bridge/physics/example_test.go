package physics_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Package sync normally runs the passes. A program with a loop of its own does this.
func ExampleBridge() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	ball := w.Spawn(transform.At(0, 5), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))

	bridge := physics.New(w, box2d.New())
	must := func(_ physics.Counts, err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	for range 180 {
		transform.PropagatorOf(w).Run()
		bridge.Push(1)
		must(bridge.Apply())
		must(bridge.Step(physics.SettingsOf(w).Step()))
		must(bridge.WriteBack())
		bridge.Events()
		w.Deliver()
	}

	height := ecs.Read[transform.Transform](w).MustGet(ball).Position.Y
	fmt.Printf("height %.1f, asleep %v\n", height, ecs.Read[physics.Body](w).MustGet(ball).Asleep)
	// Output: height 0.5, asleep true
}
