package sync_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func (g *game) reloadedOn(t *testing.T, create engine) *game {
	loaded := newGame(t, sync.Config{Physics: create()})
	copyThroughAFile(t, g.w, loaded.w)
	return loaded
}

func (g *game) positionOf(name string) geom.Vec2 {
	return ecs.Read[transform.Transform](g.w).MustGet(g.w.Find(name)).Position
}

func TestAPlatformSavedOnItsWayStaysAtItsTarget(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := weightlessOn(t, create)
		lift := g.w.Spawn(ecs.Name("lift"), physics.Kinematic(), physics.Solid(unitBox))
		g.w.Spawn(ecs.Name("belt"), physics.Kinematic(), physics.Velocity{Linear: geom.V(1, 0)})
		g.run(1)
		ecs.Write[transform.Transform](g.w).Edit(lift).Position.Y = 0.5
		g.run(1)

		loaded := g.reloadedOn(t, create)
		loaded.run(60)
		want(t, "the lift", loaded.positionOf("lift"), geom.V(0, 0.5))
		want(t, "a body with a velocity of its own goes on", loaded.positionOf("belt").X > 1, true)
	})
}

func TestASleeperSavedWithoutItsFloorFalls(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create()})
		g.w.Spawn(ecs.Name("floor"), transform.At(0, -1), physics.Solid(unitBox))
		g.w.Spawn(ecs.Name("crate"), physics.Dynamic(), physics.Solid(unitBox))
		g.run(120)
		for range 2 { // loading and pausing disturb nothing
			g = g.reloadedOn(t, create)
			want(t, "asleep", ecs.Read[physics.Body](g.w).MustGet(g.w.Find("crate")).Asleep, true)
			g.SetPaused(true)
			g.run(1)
		}
		g.w.Destroy(g.w.Find("floor"))
		g.run(1)

		loaded := g.reloadedOn(t, create)
		loaded.run(30)
		want(t, "the crate has fallen", loaded.positionOf("crate").Y < -1, true)
	})
}
