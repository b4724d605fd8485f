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

func editCases() []testCase {
	return []testCase{
		{name: "type changes while running", run: typeChangesWhileRunning},
		{name: "linear damping edited", run: linearDampingEdited},
		{name: "angular damping edited", needs: driver.CapRotation, run: angularDampingEdited},
		{name: "fixed rotation edited", needs: driver.CapRotation, run: fixedRotationEdited},
		{name: "bullet edited", needs: driver.CapBullets, run: bulletEdited},
		{name: "mass edited", run: massEdited},
		{name: "gravity scale edited", run: gravityScaleEdited},
		{name: "gravity edited", run: gravityEdited},
		{name: "friction edited under a sliding box", run: frictionEditedUnderASlidingBox},
		{name: "restitution edited", run: restitutionEdited},
		{name: "shape edited under a sleeper", run: shapeEditedUnderASleeper},
		{name: "teleport keeps the velocity", run: teleportKeepsTheVelocity},
		{name: "disabled body resumes where it stopped", run: disabledBodyResumesWhereItStopped},
		{name: "disabled wall lets things through until enabled", run: disabledWallLetsThingsThroughUntilEnabled},
	}
}

func typeChangesWhileRunning(s *rig.Sim) {
	s.Floor()
	e := s.Spawn(transform.At(0, 20), physics.Dynamic(), rig.UnitBox())
	s.Run(30)

	s.Bodies.Edit(e).Type = physics.KinematicBody
	from := s.Position(e).Y
	s.Run(60)
	s.WantPoint("the kinematic body, at the speed it had", s.Position(e), 0, from-5)

	s.Bodies.Edit(e).Type = physics.StaticBody
	s.Run(60)
	s.WantPoint("the static body", s.Position(e), 0, from-5)
	rig.Want(s, "its mass", s.Mass(e), physics.Mass{})

	s.Bodies.Edit(e).Type = physics.DynamicBody
	s.Run(240)
	s.WantNear("the dynamic body's height", s.Position(e).Y, 0.5+rig.TwoSkins, rig.Resting)
}

// Engines approximate the decay in different ways, which agree to about 1%.
func linearDampingEdited(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(10, 0))
	s.Run(60)
	s.WantPoint("the velocity without damping", s.Velocity(e), 10, 0)
	s.Bodies.Edit(e).LinearDamping = 1
	s.Run(60)
	s.WantNear("the speed after a second of damping", s.Velocity(e).X, 10/math.E, 0.05)
}

func angularDampingEdited(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.Ball(), physics.Velocity{Angular: 10})
	s.Run(60)
	s.WantNear("the angle without damping", s.Locals.MustGet(e).Rotation, 10, rig.Exact)
	s.Bodies.Edit(e).AngularDamping = 1
	s.Run(60)
	s.WantNear("the spin after a second of damping", s.Velocities.MustGet(e).Angular, 10/math.E, 0.05)
}

func fixedRotationEdited(s *rig.Sim) {
	s.Floor()
	e := s.Spawn(transform.At(0, 2).Turned(0.5), physics.Dynamic(), rig.UnitBox())
	s.PausedFrame()
	s.Bodies.Edit(e).FixedRotation = true
	s.Run(120)
	s.WantNear("the angle of a box that landed on its corner", s.Locals.MustGet(e).Rotation, 0.5, rig.Exact)
	s.Bodies.Edit(e).FixedRotation = false
	s.Run(120)
	s.WantNear("its angle once it may turn", s.Locals.MustGet(e).Rotation, 0, rig.Resting)
}

func bulletEdited(s *rig.Sim) {
	s.Spawn(transform.At(10.7, 0), physics.Body{Mass: 1000}, physics.Solid(geom.Box(0.1, 4)))
	shot := s.Spawn(physics.Dynamic(), physics.Solid(geom.Circle(0.05)), rig.Moving(90, 0))
	s.Run(2)
	s.Bodies.Edit(shot).Bullet = true
	s.Run(10)
	s.WantNear("the x of a bullet fired at a thin dynamic plate", s.Position(shot).X, 10.6, 0.1)
}

func massEdited(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(4, 0))
	s.Spawn(transform.At(3, 0), physics.Dynamic(), rig.UnitBox())
	s.Run(10)
	s.Bodies.Edit(e).Mass = 3
	s.Run(1)
	s.WantPoint("the velocity after the edit", s.Velocity(e), 4, 0)
	s.Run(60)
	s.WantNear("the speed after running into one kilogram", s.Velocity(e).X, 3, 0.05)
	s.Bodies.Edit(e).Mass = 0
	s.Run(1)
	s.WantNear("the mass without the override", s.Mass(e).Total, 1, rig.Exact)
}

func gravityScaleEdited(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	ecs.Component[physics.GravityScale](s.World).Set(box, physics.GravityScale{Factor: -0.5})
	s.Run(60)
	s.WantPointNear("the velocity", s.Velocity(box), 0, 5, 0.1)
}

func gravityEdited(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.Ball())
	for _, gravity := range []geom.Vec2{{}, {Y: -10}, {X: 3}, {}} {
		s.Settings.Gravity = gravity
		s.Run(60)
	}
	s.WantPoint("the velocity", s.Velocity(e), 3, -10)
}

func frictionEditedUnderASlidingBox(s *rig.Sim) {
	floor := s.Floor()
	s.Colliders.Edit(floor).Friction = 0
	box := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), rig.UnitBox(), rig.Moving(6, 0))
	s.Run(30)
	s.WantNear("the speed on ice", s.Velocity(box).X, 6, 0.01)
	s.Colliders.Edit(floor).Friction = 0.6
	s.Run(30)
	s.WantNear("the speed after half a second of friction", s.Velocity(box).X, 3, 0.15)
}

func restitutionEdited(s *rig.Sim) {
	wall := s.Spawn(transform.At(3, 0), rig.UnitBox())
	ball := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(4, 0))
	s.Run(10)
	s.Colliders.Edit(wall).Restitution = 0.5
	s.Run(50)
	s.WantPointNear("the velocity after the bounce", s.Velocity(ball), -2, 0, 0.02)
}

func shapeEditedUnderASleeper(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	s.Colliders.Edit(box).Shape = geom.Circle(0.2)
	s.Run(90)
	s.WantNear("the height as a small ball", s.Position(box).Y, 0.2+rig.OneSkin, rig.Resting)
	s.Colliders.Edit(box).Shape = geom.Box(2, 0.6)
	s.Run(90)
	s.WantNear("the height as a plank", s.Position(box).Y, 0.3+rig.TwoSkins, rig.Resting)
}

func teleportKeepsTheVelocity(s *rig.Sim) {
	s.Spawn(transform.At(50, 0), rig.UnitBox())
	e := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(3, 0))
	s.Run(10)
	s.Locals.Edit(e).Position = geom.V(100, 0)
	s.Run(60)
	s.WantPoint("the body, a second after jumping a wall", s.Position(e), 103, 0)
}

func disabledBodyResumesWhereItStopped(s *rig.Sim) {
	e := s.Spawn(physics.Dynamic(), rig.UnitBox(), rig.Moving(1, 0))
	s.Under(e, transform.At(0, 1), rig.UnitBox())
	for i, set := range []func(bool){
		func(on bool) { s.Bodies.SetEnabled(e, on) },
		func(on bool) { s.SetActive(e, on) },
	} {
		set(false)
		s.Run(60)
		s.WantHeld(0, 0)
		s.WantPoint("the body while it is out", s.Position(e), float64(i), 0)
		set(true)
		s.Run(60)
		s.WantHeld(1, 2)
		s.WantPoint("the body a second after it is back", s.Position(e), float64(i+1), 0)
	}
}

func disabledWallLetsThingsThroughUntilEnabled(s *rig.Sim) {
	wall := s.Spawn(transform.At(3, 0), physics.Static(), rig.UnitBox())
	ball := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(6, 0))
	s.Run(1)
	s.Colliders.SetEnabled(wall, false)
	s.Run(59)
	s.WantPoint("the ball, past the disabled wall", s.Position(ball), 6, 0)
	s.Colliders.SetEnabled(wall, true)
	s.Velocities.Set(ball, rig.Moving(-3, 0))
	s.Run(120)
	s.WantPointNear("the ball, back at the enabled wall", s.Position(ball), 4, 0, rig.Resting)
}
