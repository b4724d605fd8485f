package sync_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// onEveryEngine runs a test on each physics backend of this build.
func onEveryEngine(t *testing.T, test func(t *testing.T, create engine)) {
	t.Helper()
	t.Run("box2d", func(t *testing.T) { test(t, newBox2D) })
	onTaggedEngines(t, test)
}

func TestARaySeesWhatAnEarlierSystemMovedInThatFrame(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		for _, body := range []physics.Body{physics.Static(), physics.Dynamic()} {
			for _, paused := range []bool{false, true} {
				g := weightlessOn(t, create)
				car, queries := g.w.Spawn(transform.At(5, 0), body, physics.Solid(unitBox)), physics.QueriesOf(g.w)
				distance := func() float32 {
					hit, _, err := queries.Ray(geom.Vec2{}, geom.V(20, 0), physics.Filter{})
					g.must(err)
					return float32(hit.Distance)
				}
				g.run(1)
				want(t, "the distance at first", distance(), 4.5)
				var seen float32
				g.on(schedule.PrePhysics, func(*schedule.Context) { ecs.Write[transform.Transform](g.w).Edit(car).Position.X = 10 })
				g.must(g.Systems().Add(schedule.Serial("radar", schedule.PrePhysics, func(*ecs.World, *schedule.Context) { seen = distance() })))
				g.SetPaused(paused)
				g.run(1)
				want(t, "the distance in the same phase", seen, 9.5)
			}
		}
	})
}
