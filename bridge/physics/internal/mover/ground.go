package mover

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// groundAttachment ties a character to the body that it stands on.
//
// A move comes before the step that moves the body, so it ends by going ahead as far
// as the body's target or velocity promises, and the next begins by making good the difference.
// The character thus neither trails its platform by a step nor drifts on it.
type groundAttachment struct {
	body     ecs.Entity
	anchor   geom.Vec2 // the point stood on, in the body's space
	expected geom.Vec2 // where that point is if the character has kept up with it
	velocity geom.Vec2 // of the surface there, its belt included
	belt     float64
	placedAt uint64 // the body's
	// targetsFirst says that the game gives the body its targets before it moves the character.
	// Otherwise a body that has reached one is about to get the next.
	targetsFirst bool
}

// attach ties the character to its ground, and moves it ahead with that.
func (m *move) attach(before *groundAttachment) error {
	body, _ := m.world.Body(m.Ground.Body)
	switch {
	case body.Target == TargetAhead:
		body.Velocity = body.ToTarget
	case body.Target == TargetReached && before.targetsFirst && before.body == m.Ground.Body:
		body.Velocity = driver.Velocity{}
	}
	point, start := m.Ground.Point, m.position
	ahead, belt := body.shiftAt(point, m.dt), m.footing.obstacle.SurfaceSpeed
	err := m.carry(ahead, m.Ground.Body)
	m.attachment = groundAttachment{
		body: m.Ground.Body, belt: belt, placedAt: body.PlacedAt, targetsFirst: body.Target == TargetAhead,
		anchor:   point.Sub(body.Pose.Position).Rotate(-body.Pose.Rotation),
		expected: point.Add(m.position.Sub(start)),
		velocity: ahead.Mul(1 / m.dt).Add(clockwise(m.Ground.Normal).Mul(belt)),
	}
	m.Ground.Point = m.attachment.expected
	return err
}

// catchUp moves the character by as much as its ground is not where it expected. A
// teleport leaves it behind, but for the short ones that are a static body's only way to move.
func (m *move) catchUp(ground *groundAttachment) error {
	body, ok := m.world.Body(ground.body)
	if !ok {
		return nil
	}
	shift := body.Pose.Apply(ground.anchor).Sub(ground.expected)
	if body.PlacedAt != ground.placedAt && (!body.Static || shift.Len() > m.height()/4) {
		return nil
	}
	return m.carry(shift, ground.body)
}

// leave gives the character the speed of the ground that it has left, unless downwards.
func (m *move) leave(ground *groundAttachment) {
	m.drift = m.across(ground.velocity)
	m.Velocity = m.Velocity.Add(m.up.Mul(max(ground.velocity.Dot(m.up), 0)))
}

// carry moves the character with a body, sliding along everything else.
func (m *move) carry(motion geom.Vec2, body ecs.Entity) error {
	if motion.Len() < slop/1000 { // rounding, on ground that stands still
		return nil
	}
	if err := m.gather(motion.Len(), body); err != nil {
		return err
	}
	for range maxSlides {
		c, blocked := m.advance(motion)
		if !blocked {
			break
		}
		if !m.isGround(c.Normal) {
			m.bump(&c)
		}
		motion = withoutInward(motion.Mul(1-c.Fraction), c.Normal)
	}
	return nil
}

// shiftAt returns how far the body's velocity takes a point of it in dt seconds.
func (b *Body) shiftAt(point geom.Vec2, dt float64) geom.Vec2 {
	arm := point.Sub(b.Pivot)
	return b.Velocity.Linear.Mul(dt).Add(arm.Rotate(b.Velocity.Angular * dt).Sub(arm))
}
