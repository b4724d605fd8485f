package physics

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestRestingBodyUnderATurnedParentStaysPut(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		parent := s.Spawn(transform.At(10, 0).Turned(math.Pi / 2))
		child := s.under(parent, transform.At(2, 0), Dynamic(), unitBox())
		s.run(600)
		s.wantPoint("the body", s.held(child).Pose.Position, 10, 2)
		want(s, "its Transform", s.locals.MustGet(child), transform.At(2, 0))
	})
}

func TestBodiesMovingTogetherKeepTheirOffset(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		child := s.Spawn(transform.At(0, 2), Dynamic(), unitBox(), moving(60, 0))
		s.adopt(child, s.Spawn(Dynamic(), unitBox(), moving(60, 0)))
		for step := range 60 {
			s.run(1)
			s.wantPoint("the offset", s.locals.MustGet(child).Position, 0, 2)
			s.wantPoint("the child", s.position(child), float64(step+1), 2)
		}
	})
}

func TestSimulationDoesNotCarryADynamicChild(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		parent := s.Spawn(transform.At(0, 0).Scaled(-2, 3), Dynamic(), Velocity{geom.V(3, 1), 2})
		group := s.under(parent, transform.At(1, 0).Turned(0.3))
		sleeper := s.under(group, transform.At(4, 0), Body{Asleep: true}, unitBox())
		s.run(1)
		start := s.held(sleeper).Pose.Position
		want(s, "the records sent", s.sentBy(func() { s.run(100) }), 0)
		s.wantPoint("the sleeper", s.position(sleeper), start.X, start.Y)
		s.wantPoint("where it is drawn", s.drawnAt(sleeper, 0.5), start.X, start.Y)
		want(s, "Asleep", s.bodies.MustGet(sleeper).Asleep, true)
	})
}

func TestEditOfAnAncestorTakesEveryBodyAlong(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		root := s.Spawn(transform.At(0, 0))
		middle := s.under(root)
		var children []ecs.Entity
		for _, component := range []any{Dynamic(), Kinematic(), Static(), unitBox()} {
			children = append(children, s.under(middle, transform.At(2, 0), component))
		}
		s.run(1)
		s.locals.Edit(root).Rotation = math.Pi / 2
		s.run(1)
		for _, e := range children {
			s.wantPoint(e.String(), s.held(e).Pose.Position, 0, 2)
		}
	})
}

func TestStaticAndKinematicBodiesFollowASimulatedParent(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		parent := s.Spawn(Dynamic(), moving(6, 0))
		followers := []ecs.Entity{s.under(parent, transform.At(0, 5), Static()), s.under(parent, transform.At(0, 5), Kinematic())}
		s.run(60)
		s.velocities.Set(parent, Velocity{})
		s.run(1)
		for _, e := range followers {
			s.wantPoint(e.String(), s.held(e).Pose.Position, 6, 5)
			want(s, "its Transform", s.locals.MustGet(e), transform.At(0, 5))
		}
	})
}

func TestEditBetweenWriteBackAndPropagationIsKept(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		root := s.Spawn(Dynamic(), moving(60, 0))
		nested := s.under(s.Spawn(transform.At(0, 0).Turned(1)), Dynamic(), moving(60, 0))
		s.push(2)
		s.must(s.bridge.Step(1.0 / 60))
		s.must(s.bridge.WriteBack())
		s.locals.Edit(root).Position.Y += 1e-12
		s.locals.Edit(nested).Position.Y += 1e-12
		want(s, "the records sent", s.sentBy(func() { s.push(1) }), 2)
	})
}

func TestColliderBelongsToTheNearestBody(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		p, q := s.Spawn(Dynamic(), unitBox()), s.Spawn(transform.At(10, 0), Dynamic(), unitBox())
		between := s.under(q, transform.At(0, 0))
		collider := s.under(p, transform.At(0, 3), unitBox())
		check := func(owner ecs.Entity, x, massP, massQ float64) {
			t.Helper()
			want(s, "the owner", s.ownerAt(x, 3), owner)
			s.wantNear("P's mass", s.held(p).Mass.Mass, massP, exact)
			s.wantNear("Q's mass", s.held(q).Mass.Mass, massQ, exact)
		}
		check(p, 0, 2, 1)
		s.wantPoint("P's centre of mass", s.mass(p).Center, 0, 1.5)
		s.adopt(collider, between)
		check(q, 10, 1, 2)
		s.bodies.Add(between, Dynamic())
		check(between, 10, 1, 1)
		s.bodies.SetEnabled(between, false)
		check(ecs.Entity{}, 10, 1, 1)
		s.bodies.Remove(between)
		check(q, 10, 1, 2)
		s.adopt(between, ecs.Entity{})
		check(collider, 0, 1, 1)
		want(s, "the type of a collider on its own", s.held(collider).Type, driver.Static)
	})
}

func TestMassFollowsTheColliders(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		body := s.Spawn(Dynamic(), unitBox())
		second := s.under(body, transform.At(1, 0), unitBox())
		check := func(mass float64) {
			t.Helper()
			s.run(1)
			s.wantNear("the Mass component", s.mass(body).Total, mass, exact)
			s.wantNear("the backend's mass", s.held(body).Mass.Mass, mass, exact)
		}
		check(2)
		s.under(body, Sensor(geom.Box(1, 1)))
		check(2)
		s.Destroy(second)
		check(1)
		s.locals.Edit(body).Scale = geom.V(2, 2)
		check(4)
		s.colliders.Edit(body).Density = 3
		check(12)
		s.bodies.Edit(body).Mass = 7
		check(7)
	})
}

func TestCollidersLieWhereTheirEntitiesDo(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		top := s.Spawn(transform.At(1, 2).Turned(0.4).Scaled(-2, 3))
		body := s.under(top, transform.At(3, 1).Turned(-1.1).Scaled(1, 0.5), Dynamic())
		triangle := geom.Polygon(geom.V(0, 0), geom.V(0, 1), geom.V(2, 0))
		collider := s.under(body, transform.At(-1, 2).Turned(2).Scaled(1.5, -1), Solid(triangle))
		s.pausedFrame()
		shape := s.bridge.shape(s.snapshot().Shapes[0].ID)
		want(s, "the shape's entity", shape.collider, collider)
		for _, corner := range triangle.AppendPoints(nil) {
			drawn, gap := transform.Resolve(s.World, collider).Apply(corner), math.Inf(1)
			for _, p := range shape.Geometry.Points[:3] {
				gap = min(gap, shape.pose.Apply(p).Sub(drawn).Len())
			}
			s.wantNear("the gap at a corner", gap, 0, 1e-9)
		}
	})
}

func TestBallRestsInsideAConcavePolygon(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.settings.Gravity = geom.V(0, -10)
		s.Spawn(Solid(geom.Polygon(
			geom.V(-3, -1), geom.V(-3, 3), geom.V(-2, 3), geom.V(-2, 0), geom.V(2, 0), geom.V(2, 3), geom.V(3, 3), geom.V(3, -1))))
		ball := s.Spawn(transform.At(0, 5), Dynamic(), Solid(geom.Circle(0.5)))
		s.run(120)
		s.wantNear("the ball's height", s.position(ball).Y, 0.5, resting)
	})
}
