package sync_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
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

func TestJointsOnAPlatformWhoseAngleWrapsKeepTheirAngle(t *testing.T) {
	joints := []physics.Joint{
		{Type: physics.WeldJoint},
		{Type: physics.PrismaticJoint, Limit: physics.Limit{Lower: -0.1, Upper: 0.1}},
		{Type: physics.RevoluteJoint, Limit: physics.Limit{Lower: -0.5, Upper: 2.5}},
		{Type: physics.MotorJoint},
	}
	onEveryEngine(t, func(t *testing.T, create engine) {
		for name, interrupt := range map[string]func(g *game, platform ecs.Entity) *game{
			"load": func(g *game, _ ecs.Entity) *game { return g.reloadedOn(t, create) },
			"swap": func(g *game, _ ecs.Entity) *game {
				g.must(g.SetPhysics(create()))
				return g
			},
			"teleport": func(g *game, platform ecs.Entity) *game {
				ecs.Write[transform.Transform](g.w).Edit(platform).Position.X += 0.001
				ecs.Write[physics.Body](g.w).Edit(platform).Teleport = true
				return g
			},
			"absence": func(g *game, platform ecs.Entity) *game {
				g.w.SetActive(platform, false)
				g.run(1)
				g.w.SetActive(platform, true)
				return g
			},
		} {
			for _, joint := range joints {
				g := weightlessOn(t, create)
				joint.A = g.w.Spawn(physics.Kinematic())
				joint.B = g.w.Spawn(ecs.Name("arm"), physics.Body{AngularDamping: 5, NeverSleep: true}, physics.Solid(unitBox))
				g.w.Spawn(joint)
				for i := range 200 {
					ecs.Write[transform.Transform](g.w).Edit(joint.A).Rotation = math.Remainder(0.05*float64(i), 2*math.Pi)
					g.run(1)
				}
				g.run(120)
				angle := func() float64 { return ecs.Read[transform.Transform](g.w).MustGet(g.w.Find("arm")).Rotation }
				before := angle()
				g = interrupt(g, joint.A)
				g.run(60)
				if turned := angle() - before; math.Abs(turned) > 0.01 {
					t.Errorf("after the %s, the arm on a %v joint turned by %.2f", name, joint.Type, turned)
				}
			}
		}
	})
}

func TestAMotorJointOnAPlatformCanBeSteeredThroughWholeTurns(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := weightlessOn(t, create)
		platform, arm := g.w.Spawn(physics.Kinematic()), g.w.Spawn(physics.Dynamic(), physics.Solid(unitBox))
		joint := g.w.Spawn(physics.Joint{Type: physics.MotorJoint, A: platform, B: arm})
		g.run(1)
		ecs.Write[physics.Joint](g.w).Edit(joint).Rest.Angle = 10
		locals := ecs.Write[transform.Transform](g.w)
		for range 120 {
			locals.Edit(platform).Position.X += 0.01
			g.run(1)
		}
		want(t, "the arm's angle", math.Round(locals.MustGet(arm).Rotation), 10)
	})
}

func TestAGamesOwnBeforeSaveKeepsTheBuiltInOne(t *testing.T) {
	g := weightless(t)
	lift := g.w.Spawn(ecs.Name("lift"), physics.Kinematic(), physics.Solid(unitBox))
	g.run(1)
	ecs.Write[transform.Transform](g.w).Edit(lift).Position.Y = 0.5
	g.run(1)

	var saved strings.Builder
	registry := sync.NewRegistry()
	scene.BeforeSave(registry, func(*ecs.World, ecs.Entity, *physics.Velocity) {})
	g.must(registry.Save(g.w, &saved, levelName))
	want(t, "the file", saved.String(), savedText(t, g.w))
}

func TestSavedJointKeepsTurnsThatNoTransformShows(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		for name, c := range map[string]struct {
			joint   physics.Joint
			becomes physics.BodyType
		}{
			"a limit of several turns": {physics.Joint{Limit: physics.Limit{Lower: -7, Upper: 1}, Motor: physics.Motor{Speed: 4}}, physics.KinematicBody},
			"a limit of one turn":      {physics.Joint{Limit: physics.Limit{Lower: -math.Pi, Upper: math.Pi}, Motor: physics.Motor{Speed: 4}}, physics.KinematicBody},
			"a platform made static":   {physics.Joint{Type: physics.WeldJoint}, physics.StaticBody},
			"a platform made dynamic":  {physics.Joint{Type: physics.WeldJoint}, physics.DynamicBody},
		} {
			g := weightlessOn(t, create)
			c.joint.A = g.w.Spawn(physics.Kinematic(), physics.Solid(unitBox))
			c.joint.B = g.w.Spawn(ecs.Name("arm"), physics.Body{NeverSleep: true}, physics.Solid(unitBox))
			g.w.Spawn(c.joint)
			for i := range 80 {
				ecs.Write[transform.Transform](g.w).Edit(c.joint.A).Rotation = math.Remainder(-0.05*float64(i), 2*math.Pi)
				g.run(1)
			}
			g.run(60)
			ecs.Write[physics.Body](g.w).Edit(c.joint.A).Type = c.becomes
			angle := func() float64 { return ecs.Read[transform.Transform](g.w).MustGet(g.w.Find("arm")).Rotation }
			before := angle()
			for range 2 {
				g = g.reloadedOn(t, create)
				g.run(60)
				if turned := angle() - before; math.Abs(turned) > 0.1 {
					t.Errorf("with %s, the arm turned by %.2f after a load", name, turned)
				}
			}
		}
	})
}
