package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ride is a character's hold on the body that it stands on.
//
// A move comes before the step that moves the body, so it ends by going ahead as far
// as the body's velocity promises, and the next begins by making good the difference.
// The character thus neither trails its platform by a step nor drifts on it.
type ride struct {
	body     ecs.Entity
	anchor   geom.Vec2 // the point stood on, in the body's space
	expected geom.Vec2 // where that point is if the character has kept up with it
	velocity geom.Vec2 // of the surface there, its belt included
	belt     float64
}

// board takes hold of the ground, and goes ahead with it.
func (t *trip) board() error {
	r, point, start := t.search.bridge.bodies.of(t.ground.Body), t.ground.Point, t.position
	ahead, belt := r.shiftAt(point, t.dt), t.footing.obstacle.belt
	err := t.carry(ahead, t.ground.Body)
	t.ride = ride{
		body: t.ground.Body, belt: belt,
		anchor:   point.Sub(r.Pose.Position).Rotate(-r.Pose.Rotation),
		expected: point.Add(t.position.Sub(start)),
		velocity: ahead.Mul(1 / t.dt).Add(clockwise(t.ground.Normal).Mul(belt)),
	}
	t.ground.Point = t.ride.expected
	return err
}

// catchUp moves the character by as much as its ground is not where it expected.
func (t *trip) catchUp(ride *ride) error {
	r := t.search.bridge.simulated(ride.body)
	if r == nil {
		return nil
	}
	return t.carry(r.Pose.Apply(ride.anchor).Sub(ride.expected), ride.body)
}

// leave gives the character the speed of the ground that it has left, unless downwards.
func (t *trip) leave(ride *ride) {
	t.drift = t.across(ride.velocity)
	t.Velocity = t.Velocity.Add(t.up.Mul(max(ride.velocity.Dot(t.up), 0)))
}

// carry moves the character with a body, sliding along everything else.
func (t *trip) carry(motion geom.Vec2, body ecs.Entity) error {
	if motion.Len() < moverSlop/1000 { // rounding, on ground that stands still
		return nil
	}
	if err := t.gather(motion.Len(), body); err != nil {
		return err
	}
	for range maxSlides {
		c, blocked := t.advance(motion)
		if !blocked {
			break
		}
		if !t.isGround(c.Normal) {
			t.bump(&c)
		}
		motion = withoutInward(motion.Mul(1-c.Fraction), c.Normal)
	}
	return nil
}

// shiftAt returns how far the body's velocity takes a point of it in dt seconds.
func (r *bodyRecord) shiftAt(point geom.Vec2, dt float64) geom.Vec2 {
	pivot := r.Pose.Position
	if r.Type == driver.DynamicBody {
		pivot = r.Pose.Apply(r.Mass.Center)
	}
	arm := point.Sub(pivot)
	return r.Velocity.Linear.Mul(dt).Add(arm.Rotate(r.Velocity.Angular * dt).Sub(arm))
}
