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

func ExampleQueries() {
	w := ecs.NewWorld()
	if _, err := sync.New(w, sync.Config{Physics: box2d.New()}); err != nil {
		log.Fatal(err)
	}
	player := w.Spawn(physics.Dynamic(), physics.Solid(geom.Circle(0.5)))
	w.Spawn(ecs.Name("wall"), transform.At(5, 0), physics.Solid(geom.Box(1, 4)))

	queries := physics.QueriesOf(w) // or of a system's set-up
	others := physics.Filter{Exclude: []ecs.Entity{player}}
	hit, ok, err := queries.Ray(geom.V(0, 0), geom.V(20, 0), others)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ok, w.Name(hit.Collider), hit.Distance) // true wall 4.5

	blast, err := queries.InShape(nil, geom.Circle(3), geom.Pose{Position: hit.Point}, others)
	fmt.Println(len(blast), err) // 1 <nil>
	// Output:
	// true wall 4.5
	// 1 <nil>
}

func ExampleQueries_Rays() {
	w := ecs.NewWorld()
	if _, err := sync.New(w, sync.Config{Physics: box2d.New()}); err != nil {
		log.Fatal(err)
	}
	const walls physics.Layers = 2
	wall := physics.Solid(geom.Box(1, 4))
	wall.Layers = walls
	w.Spawn(transform.At(5, 0), wall)
	queries, guard := physics.QueriesOf(w), geom.V(0, 0)

	sights := []physics.Ray{
		{From: guard, To: guard.Add(geom.V(1000, 0)), Filter: physics.Filter{Layers: walls}},
		{From: guard, To: guard.Add(geom.V(0, 1000)), Filter: physics.Filter{Layers: walls}},
	}
	hits, err := queries.Rays(nil, sights) // a miss has no Collider, and ends at To
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range hits {
		fmt.Printf("%v %.1f\n", !hit.Collider.IsZero(), hit.Point)
	}
	fmt.Println(queries.Blocked(guard, geom.V(9, 1), physics.Filter{}))
	// Output:
	// true {4.5 0.0}
	// false {0.0 1000.0}
	// true <nil>
}

// A character runs to the right, up a kerb, and jumps at a wall that is too high.
func ExampleMover() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(40, 1)))
	w.Spawn(ecs.Name("kerb"), transform.At(6, 0.1), physics.Solid(geom.Box(6, 0.2)))
	w.Spawn(transform.At(8, 5), physics.Solid(geom.Box(1, 10)))

	shape := geom.Capsule(0.6, 1.8)
	hero := w.Spawn(transform.At(0, 1), physics.Mover{Shape: shape, StepHeight: 0.3}, physics.Kinematic(), physics.Solid(shape))

	walk := schedule.System{Name: "walk", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		queries, view := physics.QueriesOf(s), ecs.ViewOf(s)
		movers, locals := ecs.Write[physics.Mover](s), ecs.Write[transform.Transform](s)
		return func(c *schedule.Context) {
			mover, local := movers.Edit(hero), locals.Edit(hero)
			mover.Velocity.X = 4 // a game reads its input here
			mover.Velocity.Y -= 20 * c.Time.Delta
			if _, blocked := mover.Wall(); blocked && mover.OnGround() {
				mover.Velocity.Y = 8
			}
			var err error
			if local.Position, err = queries.Move(mover, hero, local.Position, c.Time.Delta); err != nil {
				view.Report(err)
			}
		}
	}}

	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		log.Fatal(err)
	}
	if err := frame.Systems().Add(walk); err != nil {
		log.Fatal(err)
	}
	for _, frames := range []int{75, 60} {
		for range frames {
			if err := frame.Tick(time.Second/60+1, nil, image.Point{}); err != nil {
				log.Fatal(err)
			}
		}
		mover := ecs.Read[physics.Mover](w).MustGet(hero)
		ground, standing := mover.Ground()
		fmt.Printf("at %.1f, standing %v %q\n", ecs.Read[transform.Transform](w).MustGet(hero).Position, standing, w.Name(ground.Collider))
	}
	// Output:
	// at {5.0 1.1}, standing true "kerb"
	// at {7.2 2.8}, standing false ""
}
