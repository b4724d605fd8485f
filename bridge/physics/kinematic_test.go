package physics

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestPlatformCarriesItsCargo(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		s.settings.Gravity = geom.V(0, -10)
		platform := s.Spawn(Kinematic(), Collider{Shape: geom.Box(20, 1), Friction: 1})
		crate := s.Spawn(transform.At(0, 1.015), Dynamic(), Collider{Shape: geom.Box(1, 1), Density: 1, Friction: 1})
		s.run(1)
		for range 30 {
			s.locals.Edit(platform).Position.X += 0.1
			s.frame(2)
		}
		s.wantPoint("the platform", s.held(platform).Pose.Position, 3, 0)
		s.wantPoint("the platform between steps", s.drawnAt(platform, 0.5), 2.975, 0)
		s.wantNear("the crate's speed", s.velocities.MustGet(crate).Linear.X, 3, 0.05)

		want(s, "the records sent once it is left alone", s.sentBy(func() { s.run(30) }), 0)
		s.wantPoint("the platform left alone", s.held(platform).Pose.Position, 3, 0)
		want(s, "its velocity", s.velocities.MustGet(platform), Velocity{})
	})
}

func TestKinematicBodyMovesByItsVelocity(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		root := s.Spawn(Kinematic(), moving(2, 0))
		nested := s.under(s.Spawn(transform.At(1, 1).Turned(1).Scaled(2, 2)), Kinematic(), moving(2, 0))
		s.run(1)
		want(s, "the records sent", s.sentBy(func() { s.run(59) }), 0)
		s.wantPoint("the root", s.position(root), 2, 0)
		s.wantPoint("the nested body", s.position(nested), 3, 1)
	})
}

func TestKinematicBodyStaysPutUntilAStep(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		e := s.Spawn(Kinematic(), unitBox())
		s.run(1)
		s.locals.Edit(e).Position.X = 1.5
		s.frame(0)
		s.wantPoint("where it is drawn", s.drawnAt(e, 0.5), 0, 0)
		want(s, "the owner at the origin", s.ownerAt(0, 0), e)
		want(s, "the owner at the target", s.ownerAt(1.5, 0), ecs.Entity{})
		s.frame(3)
		want(s, "the owner at the target after the steps", s.ownerAt(1.5, 0), e)
		s.wantPoint("its velocity", s.velocities.MustGet(e).Linear, 30, 0)
	})
}

func TestKinematicBodyJumps(t *testing.T) {
	for name, jump := range map[string]func(*sim, ecs.Entity){
		"when told to": func(s *sim, e ecs.Entity) { s.bodies.Edit(e).Teleport = true },
		"while paused": func(s *sim, _ ecs.Entity) { s.pausedFrame() },
	} {
		t.Run(name, func(t *testing.T) {
			onEachBackend(t, func(s *sim) {
				e := s.Spawn(Kinematic(), unitBox())
				s.run(1)
				s.locals.Edit(e).Position.X = 100
				jump(s, e)
				s.run(1)
				s.wantPoint("where it is drawn", s.drawnAt(e, 0.5), 100, 0)
				want(s, "its velocity", s.velocities.MustGet(e), Velocity{})
				want(s, "Teleport", s.bodies.MustGet(e).Teleport, false)
			})
		})
	}
}

func TestPlatformDoesNotKeepItsSpeedWhileDisabled(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		e := s.Spawn(Kinematic(), unitBox())
		s.run(1)
		s.locals.Edit(e).Position.X = 1
		s.run(1)
		s.SetActive(e, false)
		s.run(1)
		s.SetActive(e, true)
		s.run(10)
		s.wantPoint("the platform", s.position(e), 1, 0)
	})
}

func TestTargetsSetBeforeAndBetweenStepsBothGiveAnEvenSpeed(t *testing.T) {
	onEachBackend(t, func(s *sim) {
		perFrame, perStep := s.Spawn(Kinematic()), s.Spawn(Kinematic())
		s.run(1)
		s.locals.Edit(perFrame).Position.X += 0.3
		s.push(3)
		for range 3 {
			s.locals.Edit(perStep).Position.X += 0.1
			s.frame(1)
			s.wantPoint("the velocity from one target a frame", s.velocities.MustGet(perFrame).Linear, 6, 0)
			s.wantPoint("the velocity from one target a step", s.velocities.MustGet(perStep).Linear, 6, 0)
		}
	})
}
