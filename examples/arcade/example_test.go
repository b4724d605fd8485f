package arcade_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/arcade"
	"github.com/tandem2d/tandem/sync"
)

// A ball drops through a coin and bounces. The engine knows nothing of sensor
// overlaps or events: they come from the bridge.
func Example() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	w.Spawn(transform.At(0, 3), physics.Sensor(geom.Circle(0.3)))
	ball := w.Spawn(transform.At(0, 5.5), physics.Dynamic(), physics.Collider{Shape: geom.Circle(0.5), Restitution: 0.3})
	ecs.SubscribeTo(w, ball, func(contact.Enter) { fmt.Println("a coin") })
	ecs.SubscribeTo(w, ball, func(hit contact.Begin) { fmt.Printf("landed at %.0f m/s\n", hit.Speed) })

	frame, err := sync.New(w, sync.Config{Physics: arcade.New()})
	for i := 0; err == nil && i < 180; i++ {
		err = frame.Tick(time.Second/60, nil, image.Point{})
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rests at %.1f m\n", ecs.Read[transform.Transform](w).MustGet(ball).Position.Y)
	// Output:
	// a coin
	// landed at 10 m/s
	// landed at 3 m/s
	// landed at 1 m/s
	// rests at 0.5 m
}

// What the engine does not declare is left out and reported. The rest runs on.
func Example_missingCapability() {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { fmt.Println(err) })
	w.Spawn(ecs.Name("pill"), physics.Dynamic(), physics.Solid(geom.Capsule(1, 2)))

	frame, err := sync.New(w, sync.Config{Physics: arcade.New()})
	if err == nil {
		err = frame.Tick(time.Second/60, nil, image.Point{})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// entity 1 "pill": Collider.Shape is capsule 1x2; it must do without capsules, which the arcade backend lacks
}
