package box2d_test

import (
	"fmt"
	"image"
	"log"
	"time"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// The bridge has no pulley, so this one is made on the native bodies.
func ExampleBackend_Native() {
	w, engine := ecs.NewWorld(), box2d.New()
	frame, err := sync.New(w, sync.Config{Physics: engine})
	if err != nil {
		log.Fatal(err)
	}
	run := func(frames int) {
		for range frames {
			if err := frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
				log.Fatal(err)
			}
		}
	}
	light := w.Spawn(transform.At(-2, 0), physics.Body{Mass: 1}, physics.Solid(geom.Box(1, 1)))
	heavy := w.Spawn(transform.At(2, 0), physics.Body{Mass: 3}, physics.Solid(geom.Box(1, 1)))
	run(1) // an entity has no native body until it has been pushed

	a, b := engine.Native(frame.Physics().BodyID(light)), engine.Native(frame.Physics().BodyID(heavy))
	pulley := b2.MakeB2PulleyJointDef()
	pulley.Initialize(a, b, b2.MakeB2Vec2(-2, 10), b2.MakeB2Vec2(2, 10), a.GetPosition(), b.GetPosition(), 1)
	a.GetWorld().CreateJoint(&pulley)

	run(59)
	fmt.Printf("the light box rises at %.1f m/s\n", ecs.Read[physics.Velocity](w).MustGet(light).Linear.Y)
	// Output: the light box rises at 5.0 m/s
}
