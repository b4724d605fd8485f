package physics_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// playOneSecond runs a world for 60 steps.
func playOneSecond(w *ecs.World, systems ...schedule.System) {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	must(err)
	for _, system := range systems {
		must(frame.Systems().Add(system))
	}
	for range 60 {
		must(frame.Tick(time.Second/60, nil, image.Point{}))
	}
	must(frame.Close())
}

func ExampleJoint() {
	w := ecs.NewWorld()
	tower := w.Spawn(physics.Solid(geom.Box(1, 10)))
	sails := w.Spawn(transform.At(0, 5), physics.Body{Mass: 20}, physics.Solid(geom.Box(6, 0.3)))
	hub := w.Spawn(physics.Joint{Type: physics.RevoluteJoint, A: tower, B: sails, Motor: physics.Motor{Speed: 2}})

	playOneSecond(w)
	fmt.Printf("turned %.1f, carrying %.0f N\n",
		ecs.Read[transform.Transform](w).MustGet(sails).Rotation, ecs.Read[physics.Reaction](w).MustGet(hub).Force.Y)
	// Output: turned 2.0, carrying 200 N
}

func ExampleJointBroke() {
	w := ecs.NewWorld()
	piano := w.Spawn(transform.At(0, 8), physics.Body{Mass: 300}, physics.Solid(geom.Box(1.5, 1)))
	rope := w.Spawn(physics.Joint{Type: physics.RopeJoint, B: piano, AnchorA: geom.V(0, 10), BreakForce: 2000})
	ecs.SubscribeTo(w, rope, func(broke physics.JointBroke) {
		fmt.Printf("snapped at %.0f N\n", broke.Force.Len())
		w.Destroy(broke.Joint)
	})

	playOneSecond(w)
	// Output: snapped at 3000 N
}

func ExampleForces() {
	w := ecs.NewWorld()
	rocket := w.Spawn(physics.Body{Mass: 2}, physics.ConstantForce{Force: geom.V(0, 20)}) // it hovers
	physics.ForcesOf(w).Impulse(rocket, geom.V(0, 8))

	thrust := schedule.System{Name: "thrust", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		forces := physics.ForcesOf(s)
		return func(*schedule.Context) { forces.Force(rocket, geom.V(6, 0)) }
	}}

	playOneSecond(w, thrust)
	fmt.Printf("%.1f\n", ecs.Read[physics.Velocity](w).MustGet(rocket).Linear)
	// Output: {3.0 4.0}
}
