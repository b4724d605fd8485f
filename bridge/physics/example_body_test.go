package physics_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// A hammer of two colliders falls on a floor.
func ExampleBody() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1))) // with no Body it is static
	hammer := w.Spawn(transform.At(0, 2), physics.Dynamic(), physics.Solid(geom.Box(2, 0.2)))
	head := physics.Collider{Shape: geom.Box(0.4, 1), Density: 8, Friction: 0.4}
	if _, err := transform.SpawnChild(w, hammer, transform.At(1.2, 0), head); err != nil {
		log.Fatal(err)
	}

	playOneSecond(w)
	mass := ecs.Read[physics.Mass](w).MustGet(hammer)
	fmt.Printf("%.1f kg, centred at x = %.2f\n", mass.Total, mass.Center.X)
	// Output: 3.6 kg, centred at x = 1.07
}

func ExampleLayers() {
	w := ecs.NewWorld()
	const (
		heroes physics.Layers = 2 << iota // 1 is the default layer
		shots
	)
	w.Spawn(physics.Collider{Shape: geom.Box(1, 20), Layers: heroes})
	shot := w.Spawn(physics.Body{Bullet: true}, physics.Velocity{Linear: geom.V(50, 0)},
		physics.Collider{Shape: geom.Circle(0.1), Layers: shots, Ignore: heroes | shots})

	playOneSecond(w)
	fmt.Printf("%.0f m away\n", ecs.Read[transform.Transform](w).MustGet(shot).Position.X)
	// Output: 50 m away
}
