package box2d

import (
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// course is a kinematic body's way to its target. It stays active with no steps
// left from the arrival until the next step stops the body.
type course struct {
	active    bool
	stepsLeft uint32
	goal      geom.Pose
}

func (s *scene) aim(target driver.Target) {
	b := s.bodies.get(target.Body)
	if b.kind != driver.KinematicBody {
		return
	}
	b.course = course{active: true, stepsLeft: max(target.Steps, 1), goal: target.Pose}
	b.updateMaySleep()
	if !b.steered {
		b.steered, s.steered = true, append(s.steered, b)
	}
}

func (b *body) abandonCourse() {
	if b.course.active {
		b.course = course{}
		b.stop()
		b.updateMaySleep()
	}
}

// steer stops the bodies that have arrived and gives the others their velocity.
func (s *scene) steer(dt float64) {
	s.steered = slices.DeleteFunc(s.steered, func(b *body) bool {
		if b.native != nil && b.course.stepsLeft == 0 {
			b.abandonCourse()
		}
		b.steered = b.native != nil && b.course.active
		return !b.steered
	})
	for _, b := range s.steered {
		from, goal, rate := b.pose(), b.course.goal, 1/(dt*float64(b.course.stepsLeft))
		b.native.M_linearVelocity = b2.B2Vec2(goal.Position.Sub(from.Position).Mul(rate))
		b.native.M_angularVelocity = (goal.Rotation - from.Rotation) * rate
	}
}

// arrive puts bodies on their last step exactly on target, whatever rounding or
// the speed cap did.
func (s *scene) arrive() {
	for _, b := range s.steered {
		b.course.stepsLeft--
		if goal := b.course.goal; b.course.stepsLeft == 0 && b.pose() != goal {
			b.native.SetTransform(b2.B2Vec2(goal.Position), goal.Rotation)
			s.changed = true
		}
	}
}
