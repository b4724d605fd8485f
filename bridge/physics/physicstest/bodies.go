package physicstest

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func bodyCases() []testCase {
	return []testCase{
		{name: "bare literals fall and land", run: bareLiteralsFallAndLand},
		{name: "gravity scale", run: gravityScale},
		{name: "every field reaches the backend", needs: driver.CapBullets | driver.CapOneWay | driver.CapSurfaceSpeed | driver.CapRotation, run: everyFieldReachesTheBackend},
		{name: "type and velocity in any order", run: typeAndVelocityInAnyOrder},
		{name: "velocity reads back what was used", run: velocityReadsBackWhatWasUsed},
		{name: "destroy in a frame with no step", run: destroyInAFrameWithNoStep},
		{name: "teleport is not interpolated", run: teleportIsNotInterpolated},
		{name: "body that stops is drawn still", run: bodyThatStopsIsDrawnStill},
	}
}

func bareLiteralsFallAndLand(s *rig.Sim) {
	*s.Settings = physics.DefaultSettings()
	s.Spawn(physics.Collider{Shape: geom.Box(10, 1)})
	ball := s.Spawn(transform.Transform{Position: geom.V(0, 3)}, physics.Body{}, physics.Collider{Shape: geom.Circle(0.5)})
	s.Run(120)
	s.WantNear("the ball's height", s.Position(ball).Y, 1+rig.OneSkin, rig.Resting)
	s.WantNear("its mass", s.Mass(ball).Total, 1, 0)
	s.WantNear("its inertia", s.Mass(ball).Inertia, 0.125, rig.Exact)
}

func gravityScale(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	plain, floating, heavy := s.Spawn(physics.Dynamic()), s.Spawn(physics.Dynamic(), physics.GravityScale{}), s.Spawn(physics.Dynamic(), physics.GravityScale{Factor: 2})
	s.Run(60)
	s.WantNear("the plain body's height", s.Position(plain).Y, -5, 0.1)
	s.WantPoint("the weightless body", s.Position(floating), 0, 0)
	s.WantPoint("the heavy body's velocity", s.Velocity(heavy), 0, -20)

	ecs.Component[physics.GravityScale](s.World).SetEnabled(floating, false)
	s.Run(60)
	s.WantPoint("its velocity with the scale disabled", s.Velocity(floating), 0, -10)
}

func everyFieldReachesTheBackend(s *rig.Sim) {
	body := physics.Body{Mass: 3, LinearDamping: 0.1, AngularDamping: 0.2, FixedRotation: true, Bullet: true, NeverSleep: true}
	collider := physics.Collider{
		Shape: geom.Box(2, 4), Density: 5, Friction: 0.3, Restitution: 0.4, SurfaceSpeed: 2,
		Layers: 6, Ignore: 1, Group: -2, OneWay: true,
	}
	spawned, edited := s.Spawn(body, collider), s.Spawn(physics.Static(), physics.Sensor(geom.Circle(1)))
	s.PausedFrame()
	s.Bodies.Set(edited, body)
	s.Colliders.Set(edited, collider)
	s.PausedFrame()
	for i, e := range []ecs.Entity{spawned, edited} {
		got := s.Held(e)
		s.WantNear("the inertia", got.Mass.Inertia, 5, rig.Exact)
		rig.Want(s, "the body", got, driver.Body{
			ID: got.ID, Type: driver.DynamicBody, FixedRotation: true, Bullet: true, NeverSleep: true,
			Mass: driver.Mass{Total: 3, Inertia: got.Mass.Inertia}, LinearDamping: 0.1, AngularDamping: 0.2, GravityScale: 1,
		})
		shape := s.Snapshot().Shapes[i]
		rig.Want(s, "the shape", shape, driver.Shape{
			ID: shape.ID, Body: got.ID, Filter: driver.Filter{Layers: 6, Mask: ^uint32(1), Group: -2},
			Material: driver.Material{Friction: 0.3, Restitution: 0.4, SurfaceSpeed: 2}, OneWay: geom.V(0, 1),
			Geometry: driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(2, 4))),
		})
	}
}

func typeAndVelocityInAnyOrder(s *rig.Sim) {
	first, second, early := s.Spawn(physics.Static()), s.Spawn(physics.Static()), s.Spawn(physics.Static(), rig.Moving(3, 0))
	s.Run(5)
	s.Bodies.Edit(first).Type = physics.DynamicBody
	s.Velocities.Set(first, rig.Moving(3, 0))
	s.Velocities.Set(second, rig.Moving(3, 0))
	s.Bodies.Edit(second).Type = physics.DynamicBody
	s.Bodies.Edit(early).Type = physics.DynamicBody
	s.Run(60)
	for _, e := range []ecs.Entity{first, second, early} {
		s.WantPoint(e.String(), s.Position(e), 3, 0)
	}
}

func velocityReadsBackWhatWasUsed(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(180, 0))
	s.Run(60)
	s.WantNear("the distance in one second", s.Position(e).X, s.Velocity(e).X, rig.Exact)
	if speed := s.Velocity(e).X; speed <= 100 || speed > 180 {
		s.T.Errorf("the speed is %v, want 180 or a cap of more than 100", speed)
	}
}

func destroyInAFrameWithNoStep(s *rig.Sim) {
	wall := s.Spawn(transform.At(5, 0), physics.Static(), rig.UnitBox())
	s.Run(1)
	s.Destroy(wall)
	heir := s.Spawn(transform.At(9, 0), physics.Dynamic(), rig.UnitBox())
	s.Frame(0)
	s.Run(1)
	s.WantHeld(1, 1)
	rig.Want(s, "the owner where the wall was", s.OwnerAt(5, 0), ecs.Entity{})
	rig.Want(s, "the owner at the newcomer", s.OwnerAt(9, 0), heir)
	s.Destroy(heir)
	s.Run(1)
	s.WantHeld(0, 0)
}

func teleportIsNotInterpolated(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.Moving(0, 60))
	child := s.Under(e, transform.At(1, 0))
	s.Run(1)
	s.WantPoint("the child between steps", s.DrawnAt(child, 0.5), 1, 0.5)

	s.Locals.Edit(e).Position = geom.V(100, 0)
	s.Velocities.Set(e, physics.Velocity{})
	spawned := s.Spawn(transform.At(50, 0), physics.Dynamic())
	for _, steps := range []int{0, 1} {
		s.Frame(steps)
		s.WantPoint("the body", s.DrawnAt(e, 0.5), 100, 0)
		s.WantPoint("the child", s.DrawnAt(child, 0.5), 101, 0)
		s.WantPoint("the newcomer", s.DrawnAt(spawned, 0.5), 50, 0)
	}
}

func bodyThatStopsIsDrawnStill(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.Moving(60, 0))
	s.Run(1)
	s.Velocities.Set(e, physics.Velocity{})
	s.Run(1)
	s.WantPoint("the body", s.DrawnAt(e, 0), 1, 0)
}
