package box2d

import (
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// target is a kinematic body's way to a pose. It stays active with no steps
// left from the arrival until the next step stops the body.
type target struct {
	active    bool
	stepsLeft uint32
	goal      geom.Pose
}

func (s *scene) setTarget(to driver.Target) {
	b := s.bodies.get(to.Body)
	if b.Type() != driver.KinematicBody {
		return
	}
	s.keepBody(b)
	b.target = target{active: true, stepsLeft: max(to.Steps, 1), goal: to.Pose}
	s.world.Awake.Wake(&b.Body)
	b.updateMaySleep()
	if !b.steered {
		b.steered, s.steered = true, append(s.steered, b)
	}
}

func (b *body) cancelTarget() {
	if b.target.active {
		b.target = target{}
		b.stop()
		b.updateMaySleep()
	}
}

// steer stops the bodies that have arrived and gives the others their velocity.
func (s *scene) steer(dt float64) {
	s.steered = slices.DeleteFunc(s.steered, func(b *body) bool {
		if b.target.active { // or else it may be destroyed
			s.keepBody(b)
		}
		if b.target.stepsLeft == 0 {
			b.cancelTarget()
		}
		b.steered = b.target.active
		return !b.steered
	})
	for _, b := range s.steered {
		from, goal, rate := b.State().Pose, b.target.goal, 1/(dt*float64(b.target.stepsLeft))
		b.Native.M_linearVelocity = b2.B2Vec2(goal.Position.Sub(from.Position).Mul(rate))
		b.Native.M_angularVelocity = (goal.Rotation - from.Rotation) * rate
	}
}

// arrive puts bodies on their last step exactly on target, whatever rounding or
// the speed cap did.
func (s *scene) arrive() {
	for _, b := range s.steered {
		b.target.stepsLeft--
		if goal := b.target.goal; b.target.stepsLeft == 0 && b.State().Pose != goal {
			s.world.SetPose(&b.Body, goal)
		}
	}
}
