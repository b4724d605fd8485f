package physicstest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func hierarchyCases() []testCase {
	return []testCase{
		{name: "resting body under a turned parent stays put", needs: driver.CapRotation, run: restingBodyUnderATurnedParentStaysPut},
		{name: "bodies moving together keep their offset", run: bodiesMovingTogetherKeepTheirOffset},
		{name: "simulation does not carry a dynamic child", needs: driver.CapRotation | driver.CapSleep | driver.CapPolygons, run: simulationDoesNotCarryADynamicChild},
		{name: "edit of an ancestor takes every body along", needs: driver.CapRotation, run: editOfAnAncestorTakesEveryBodyAlong},
		{name: "static and kinematic bodies follow a simulated parent", run: staticAndKinematicBodiesFollowASimulatedParent},
		{name: "tiny edit after write-back is kept", needs: driver.CapRotation, run: tinyEditAfterWriteBackIsKept},
		{name: "collider belongs to the nearest body", run: colliderBelongsToTheNearestBody},
		{name: "mass follows the colliders", run: massFollowsTheColliders},
		{name: "colliders lie where their entities do", needs: driver.CapRotation | driver.CapPolygons, run: collidersLieWhereTheirEntitiesDo},
		{name: "flat parent takes a body out for a while", needs: driver.CapRotation, run: flatParentTakesABodyOutForAWhile},
	}
}

func restingBodyUnderATurnedParentStaysPut(s *rig.Sim) {
	parent := s.Spawn(transform.At(10, 0).Turned(math.Pi / 2))
	child := s.Under(parent, transform.At(2, 0), physics.Dynamic(), rig.UnitBox())
	s.Run(600)
	s.WantPoint("the body", s.Held(child).Pose.Position, 10, 2)
	rig.Want(s, "its Transform", s.Locals.MustGet(child), transform.At(2, 0))
}

func bodiesMovingTogetherKeepTheirOffset(s *rig.Sim) {
	child := s.Spawn(transform.At(0, 2), physics.Dynamic(), rig.UnitBox(), rig.Moving(60, 0))
	s.Adopt(child, s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(60, 0)))
	for step := range 60 {
		s.Run(1)
		s.WantPoint("the offset", s.Locals.MustGet(child).Position, 0, 2)
		s.WantPoint("the child", s.Position(child), float64(step+1), 2)
	}
}

func simulationDoesNotCarryADynamicChild(s *rig.Sim) {
	parent := s.Spawn(transform.At(0, 0).Scaled(-2, 3), physics.Dynamic(), physics.Velocity{Linear: geom.V(3, 1), Angular: 2})
	group := s.Under(parent, transform.At(1, 0).Turned(0.3))
	sleeper := s.Under(group, transform.At(4, 0), physics.Body{Asleep: true}, rig.UnitBox())
	s.Run(1)
	start := s.Held(sleeper).Pose.Position
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(100) }), 0)
	s.WantPoint("the sleeper", s.Position(sleeper), start.X, start.Y)
	s.WantPoint("where it is drawn", s.DrawnAt(sleeper, 0.5), start.X, start.Y)
	rig.Want(s, "Asleep", s.Bodies.MustGet(sleeper).Asleep, true)
}

func editOfAnAncestorTakesEveryBodyAlong(s *rig.Sim) {
	root := s.Spawn(transform.At(0, 0))
	middle := s.Under(root)
	var children []ecs.Entity
	for _, component := range []any{physics.Dynamic(), physics.Kinematic(), physics.Static(), rig.UnitBox()} {
		children = append(children, s.Under(middle, transform.At(2, 0), component))
	}
	s.Run(1)
	s.Locals.Edit(root).Rotation = math.Pi / 2
	s.Run(1)
	for _, e := range children {
		s.WantPoint(e.String(), s.Held(e).Pose.Position, 0, 2)
	}
}

func staticAndKinematicBodiesFollowASimulatedParent(s *rig.Sim) {
	parent := s.Spawn(physics.Dynamic(), rig.Moving(6, 0))
	followers := []ecs.Entity{s.Under(parent, transform.At(0, 5), physics.Static()), s.Under(parent, transform.At(0, 5), physics.Kinematic())}
	s.Run(60)
	s.Velocities.Set(parent, physics.Velocity{})
	s.Run(1)
	for _, e := range followers {
		s.WantPoint(e.String(), s.Held(e).Pose.Position, 6, 5)
		rig.Want(s, "its Transform", s.Locals.MustGet(e), transform.At(0, 5))
	}
}

func tinyEditAfterWriteBackIsKept(s *rig.Sim) {
	root := s.Spawn(physics.Dynamic(), rig.Moving(60, 0))
	nested := s.Under(s.Spawn(transform.At(0, 0).Turned(1)), physics.Dynamic(), rig.Moving(60, 0))
	sent := 0
	s.EachStep(2, func(step int) {
		if step == 1 {
			sent = s.Backend.Sent
			s.Locals.Edit(root).Position.Y += 1e-12
			s.Locals.Edit(nested).Position.Y += 1e-12
		}
	})
	rig.Want(s, "the records sent", s.Backend.Sent-sent, 2)
}

func colliderBelongsToTheNearestBody(s *rig.Sim) {
	p, q := s.Spawn(physics.Dynamic(), rig.UnitBox()), s.Spawn(transform.At(10, 0), physics.Dynamic(), rig.UnitBox())
	between := s.Under(q, transform.At(0, 0))
	collider := s.Under(p, transform.At(0, 3), rig.UnitBox())
	check := func(owner ecs.Entity, x, massP, massQ float64) {
		s.T.Helper()
		rig.Want(s, "the owner", s.OwnerAt(x, 3), owner)
		s.WantNear("P's mass", s.Held(p).Mass.Total, massP, rig.Exact)
		s.WantNear("Q's mass", s.Held(q).Mass.Total, massQ, rig.Exact)
	}
	check(p, 0, 2, 1)
	s.WantPoint("P's centre of mass", s.Mass(p).Center, 0, 1.5)
	s.Adopt(collider, between)
	check(q, 10, 1, 2)
	s.Bodies.Add(between, physics.Dynamic())
	check(between, 10, 1, 1)
	s.Bodies.SetEnabled(between, false)
	check(ecs.Entity{}, 10, 1, 1)
	s.Bodies.Remove(between)
	check(q, 10, 1, 2)
	s.Adopt(between, ecs.Entity{})
	check(collider, 0, 1, 1)
	rig.Want(s, "the type of a collider on its own", s.Held(collider).Type, driver.StaticBody)
}

func massFollowsTheColliders(s *rig.Sim) {
	body := s.Spawn(physics.Dynamic(), rig.UnitBox())
	second := s.Under(body, transform.At(1, 0), rig.UnitBox())
	check := func(mass float64) {
		s.T.Helper()
		s.Run(1)
		s.WantNear("the Mass component", s.Mass(body).Total, mass, rig.Exact)
		s.WantNear("the backend's mass", s.Held(body).Mass.Total, mass, rig.Exact)
	}
	check(2)
	s.Under(body, physics.Sensor(geom.Box(1, 1)))
	check(2)
	s.Destroy(second)
	check(1)
	s.Locals.Edit(body).Scale = geom.V(2, 2)
	check(4)
	s.Colliders.Edit(body).Density = 3
	check(12)
	s.Bodies.Edit(body).Mass = 7
	check(7)
}

func collidersLieWhereTheirEntitiesDo(s *rig.Sim) {
	top := s.Spawn(transform.At(1, 2).Turned(0.4).Scaled(-2, 3))
	body := s.Under(top, transform.At(3, 1).Turned(-1.1).Scaled(1, 0.5), physics.Dynamic())
	triangle := geom.Polygon(geom.V(0, 0), geom.V(0, 1), geom.V(2, 0))
	collider := s.Under(body, transform.At(-1, 2).Turned(2).Scaled(1.5, -1), physics.Solid(triangle))
	s.PausedFrame()
	shape, pose := s.Snapshot().Shapes[0], s.Held(body).Pose
	for _, corner := range triangle.AppendPoints(nil) {
		drawn, gap := transform.Resolve(s.World, collider).Apply(corner), math.Inf(1)
		for _, p := range shape.Geometry.Points[:3] {
			gap = min(gap, pose.Apply(p).Sub(drawn).Len())
		}
		s.WantNear("the gap at a corner", gap, 0, 1e-9)
	}
}

func flatParentTakesABodyOutForAWhile(s *rig.Sim) {
	parent := s.Spawn(transform.At(0, 0))
	body := s.Under(parent, transform.At(2, 0).Turned(0.7), physics.Dynamic(), rig.UnitBox())
	s.Under(body, transform.At(0, 1), rig.UnitBox())
	bystander := s.Spawn(transform.At(0, 9), physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
	s.Run(5)
	s.Locals.Edit(parent).Scale = geom.V(0, 1)
	s.Run(5)
	s.WantHeld(1, 1)
	s.Locals.Edit(parent).Scale = geom.V(1, 1)
	s.Run(50)
	s.WantFault(body, "Transform.Scale")
	s.WantPoint("the body", s.Position(body), 2, 0)
	s.WantPoint("its velocity", s.Velocity(body), 0, 0)
	s.WantNear("its rotation", s.Locals.MustGet(body).Rotation, 0.7, rig.Exact)
	rig.Want(s, "the owner", s.OwnerAt(1.2, 1), body)
	s.WantPoint("the bystander", s.Position(bystander), 1, 9)

	ball := s.Spawn(transform.At(8, 0), physics.Dynamic(), rig.Ball(), rig.Moving(-10, 0))
	s.Run(60)
	s.WantAbove("the velocity of a ball thrown at it at -10", s.Velocity(ball).X, -9)
}
