package physicstest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func kinematicCases() []testCase {
	return []testCase{
		{name: "platform carries its cargo", run: platformCarriesItsCargo},
		{name: "kinematic body moves by its velocity", needs: driver.CapRotation, run: kinematicBodyMovesByItsVelocity},
		{name: "kinematic body stays put until a step", run: kinematicBodyStaysPutUntilAStep},
		{name: "platform does not keep its speed while disabled", run: platformDoesNotKeepItsSpeedWhileDisabled},
		{name: "targets set before and between steps both give an even speed", run: targetsSetBeforeAndBetweenStepsBothGiveAnEvenSpeed},
		{name: "kinematic body jumps when told to", run: kinematicBodyJumpsWhenToldTo},
		{name: "kinematic body jumps while paused", run: kinematicBodyJumpsWhilePaused},
		{name: "kinematic body jumps with a teleported ancestor", run: kinematicBodyJumpsWithATeleportedAncestor},
		{name: "kinematic body keeps up with a moving parent at any frame rate", run: kinematicBodyKeepsUpAtAnyFrameRate},
		{name: "kinematic body stays stopped through later edits", run: kinematicBodyStaysStoppedThroughLaterEdits},
		{name: "kinematic body pushes and is not pushed back", run: kinematicBodyPushesAndIsNotPushedBack},
		{name: "target turns the short way round", needs: driver.CapRotation, run: targetTurnsTheShortWayRound},
		{name: "target from a handler takes one step at any frame rate", run: targetFromAHandlerTakesOneStep},
	}
}

func platformCarriesItsCargo(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	platform := s.Spawn(physics.Kinematic(), physics.Collider{Shape: geom.Box(20, 1), Friction: 1})
	crate := s.Spawn(transform.At(0, 1.015), physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1), Density: 1, Friction: 1})
	s.Run(1)
	for range 30 {
		s.Locals.Edit(platform).Position.X += 0.1
		s.Frame(2)
	}
	s.WantPoint("the platform", s.Held(platform).Pose.Position, 3, 0)
	s.WantPoint("the platform between steps", s.DrawnAt(platform, 0.5), 2.975, 0)
	s.WantNear("the crate's speed", s.Velocity(crate).X, 3, 0.05)

	rig.Want(s, "the records sent once it is left alone", s.SentBy(func() { s.Run(30) }), 0)
	s.WantPoint("the platform left alone", s.Held(platform).Pose.Position, 3, 0)
	rig.Want(s, "its velocity", s.Velocities.MustGet(platform), physics.Velocity{})
}

func kinematicBodyMovesByItsVelocity(s *rig.Sim) {
	root := s.Spawn(physics.Kinematic(), rig.Moving(2, 0))
	nested := s.Under(s.Spawn(transform.At(1, 1).Turned(1).Scaled(2, 2)), physics.Kinematic(), rig.Moving(2, 0))
	s.Run(1)
	rig.Want(s, "the records sent", s.SentBy(func() { s.Run(59) }), 0)
	s.WantPoint("the root", s.Position(root), 2, 0)
	s.WantPoint("the nested body", s.Position(nested), 3, 1)
}

func kinematicBodyStaysPutUntilAStep(s *rig.Sim) {
	e := s.Spawn(physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(e).Position.X = 1.5
	s.Frame(0)
	s.WantPoint("where it is drawn", s.DrawnAt(e, 0.5), 0, 0)
	rig.Want(s, "the owner at the origin", s.OwnerAt(0, 0), e)
	rig.Want(s, "the owner at the target", s.OwnerAt(1.5, 0), ecs.Entity{})
	s.Frame(3)
	rig.Want(s, "the owner at the target after the steps", s.OwnerAt(1.5, 0), e)
	s.WantPoint("its velocity", s.Velocity(e), 30, 0)
}

func platformDoesNotKeepItsSpeedWhileDisabled(s *rig.Sim) {
	e := s.Spawn(physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(e).Position.X = 1
	s.Run(1)
	s.SetActive(e, false)
	s.Run(1)
	s.SetActive(e, true)
	s.Run(10)
	s.WantPoint("the platform", s.Position(e), 1, 0)
}

func targetsSetBeforeAndBetweenStepsBothGiveAnEvenSpeed(s *rig.Sim) {
	perFrame, perStep := s.Spawn(physics.Kinematic()), s.Spawn(physics.Kinematic())
	s.Run(1)
	s.Locals.Edit(perFrame).Position.X += 0.3
	s.Fixed = func() { s.Locals.Edit(perStep).Position.X += 0.1 }
	s.EachStep(3, func(int) {
		s.WantPoint("the velocity from one target a frame", s.Velocity(perFrame), 6, 0)
		s.WantPoint("the velocity from one target a step", s.Velocity(perStep), 6, 0)
	})
}

func kinematicBodyJumpsWhenToldTo(s *rig.Sim) {
	wantKinematicJump(s, func(e ecs.Entity) { s.Bodies.Edit(e).Teleport = true })
}

func kinematicBodyJumpsWhilePaused(s *rig.Sim) {
	wantKinematicJump(s, func(ecs.Entity) { s.PausedFrame() })
}

func wantKinematicJump(s *rig.Sim, jump func(ecs.Entity)) {
	e := s.Spawn(physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(e).Position.X = 100
	jump(e)
	s.Run(1)
	s.WantPoint("where it is drawn", s.DrawnAt(e, 0.5), 100, 0)
	rig.Want(s, "its velocity", s.Velocities.MustGet(e), physics.Velocity{})
	rig.Want(s, "Teleport", s.Bodies.MustGet(e).Teleport, false)
}

func kinematicBodyJumpsWithATeleportedAncestor(s *rig.Sim) {
	for _, body := range []physics.Body{physics.Dynamic(), physics.Kinematic(), physics.Static()} {
		parent := s.Spawn(body)
		door := s.Under(s.Under(parent, transform.At(1, 0)), physics.Kinematic(), rig.UnitBox())
		s.Run(1)
		s.Locals.Edit(parent).Position.X = 100
		s.Bodies.Edit(parent).Teleport = body.Type != physics.DynamicBody
		s.Run(1)
		s.WantPoint("where it is drawn under a "+body.Type.String()+" body", s.DrawnAt(door, 0.5), 101, 0)
		rig.Want(s, "its velocity", s.Velocities.MustGet(door), physics.Velocity{})
	}
}

func kinematicBodyKeepsUpAtAnyFrameRate(s *rig.Sim) {
	shield := s.Under(s.Spawn(physics.Dynamic(), rig.Moving(6, 0)), physics.Kinematic(), rig.UnitBox())
	s.Run(2)
	s.EachStep(4, func(int) {
		s.WantPoint("its velocity in a frame of 4 steps", s.Velocity(shield), 6, 0)
	})
}

func kinematicBodyStaysStoppedThroughLaterEdits(s *rig.Sim) {
	e := s.Spawn(physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(e).Position.X = 1
	s.Run(1)
	s.Locals.Edit(e).Position.X = 5
	s.PausedFrame()
	s.Bodies.Edit(e).LinearDamping = 1
	s.Run(10)
	s.WantPoint("the platform", s.Position(e), 5, 0)
}

func kinematicBodyPushesAndIsNotPushedBack(s *rig.Sim) {
	ram := s.Spawn(physics.Kinematic(), rig.UnitBox(), rig.Moving(2, 0))
	crate := s.Spawn(transform.At(2, 0), physics.Body{Mass: 1000}, rig.UnitBox())
	s.Spawn(transform.At(1, 0), physics.Static(), physics.Solid(geom.Box(0.2, 0.2)))
	s.Run(60)
	s.WantPoint("the ram, past a static post", s.Position(ram), 2, 0)
	s.WantNear("the crate's x", s.Position(crate).X, 3, 0.1)
}

func targetTurnsTheShortWayRound(first *rig.Sim) {
	for _, direction := range []float64{1, -1} {
		s := first.Twin()
		s.Settings.Gravity = geom.V(0, -10)
		angle := direction * (math.Pi - 0.06)
		platform := s.Spawn(transform.At(0, 0).Turned(angle), physics.Kinematic(), physics.Solid(geom.Box(6, 1)))
		crate := s.Spawn(transform.Transform{Position: geom.V(0, -1.015).Rotate(angle), Rotation: angle}, physics.Dynamic(), rig.UnitBox())
		s.Fixed = func() {
			angle += direction * 0.12 * s.Settings.Step()
			s.Locals.Edit(platform).Rotation = geom.V(1, 0).Rotate(angle).Angle()
		}
		s.Run(1)
		s.EachStep(60, func(int) {
			s.WantNear("the platform's spin", s.Velocities.MustGet(platform).Angular, direction*0.12, rig.Exact)
			s.WantNear("the crate's speed", s.Velocity(crate).Len(), 0, 0.4)
		})
		s.WantNear("the angle in its Transform", s.Locals.MustGet(platform).Rotation, angle-direction*2*math.Pi, rig.Exact)
	}
}

func targetFromAHandlerTakesOneStep(s *rig.Sim) {
	door := s.Spawn(transform.At(9, 0), physics.Kinematic())
	ecs.SubscribeTo(s.World, s.Spawn(physics.Sensor(geom.Circle(1))), func(contact.Enter) { s.Locals.Edit(door).Position.X++ })
	s.Spawn(rig.Ball())
	s.Run(1)
	s.Frame(0)
	s.EachStep(4, func(int) { s.WantPoint("the door", s.Held(door).Pose.Position, 10, 0) })
}
