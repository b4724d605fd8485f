package mover

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	defaultMaxSlope = 50 * math.Pi / 180
	// gap is how far a character keeps from colliders. It is where a solver
	// lets two skins rest, so a character with a body does not shove what it touches.
	gap = 1.5 * driver.Skin
	// slop is how far into that gap an obstacle must reach to block. It lets a
	// character that rests on one tile pass over the corner of the next.
	slop = 1e-4
	// maxSlides bounds the surfaces that one motion follows.
	maxSlides = 8
	// level is the least cosine with Up at which a normal counts as pointing up at all.
	level = 0.01
)

// move is one move in progress, on a copy of the character.
type move struct {
	Character
	world     World
	obstacles []Obstacle // within reach
	dt        float64
	hull      collide.Hull // about the origin, with the gap
	position  geom.Vec2

	up, right geom.Vec2
	flat      float64 // the least cosine between Up and the normal of ground
	footing   touch   // the contact behind Ground
	cleared   float64 // the height, along Up, up to which the corners of one-way platforms bear it
	passing   bool    // it is inside a one-way platform, or drops through them
}

func (m *move) run() error {
	if m.position.Sub(m.ended).Len() > m.height()/2 { // no nudge, but a respawn or a teleport
		m.State = State{}
	}
	peak := m.sole() + m.fallen
	if m.cleared = peak; m.onGround() && m.Velocity.Dot(m.up) <= 0 {
		m.cleared = math.Inf(1)
	}
	stood, attached := m.Ground, m.attachment
	m.Ground, m.Wall, m.Ceiling, m.attachment = Contact{}, Contact{}, Contact{}, groundAttachment{}
	if err := m.catchUp(&attached); err != nil {
		return err
	}
	walking := !stood.Collider.IsZero()
	if walking && m.Velocity.Dot(m.up) > 0 {
		walking = false
		m.leave(&attached)
	}

	// A walk may be followed by a snap, and by a fall if that finds nothing.
	way := (m.Velocity.Len() + m.drift.Len() + math.Abs(attached.belt)) * m.dt
	if err := m.gather(m.snapDepth(way)+2*way+m.StepHeight+m.height(), ecs.Entity{}); err != nil {
		return err
	}
	m.depenetrate()
	if walking {
		m.moveOnGround(stood.Normal, &attached)
	} else {
		m.fly(m.Velocity.Add(m.drift).Mul(m.dt))
	}
	if !m.onGround() && m.Velocity.Dot(m.up) <= 0 {
		m.snap(2 * slop)
	}
	if m.fallen = 0; !m.onGround() {
		if !m.passing && m.Velocity.Dot(m.up) <= 0 {
			m.fallen = max(peak-m.sole(), 0)
		}
		return nil
	}
	m.Velocity, m.drift = m.across(m.Velocity), geom.Vec2{}
	return m.attach(&attached)
}

// moveOnGround is the move of a character that starts on ground with this normal.
func (m *move) moveOnGround(normal geom.Vec2, ground *groundAttachment) {
	distance := (m.Velocity.Dot(m.right) + ground.belt) * m.dt
	m.walk(normal, distance)
	if !m.snap(m.snapDepth(math.Abs(distance))) {
		m.fly(m.up.Mul(m.Velocity.Dot(m.up) * m.dt))
		if !m.onGround() {
			m.leave(ground)
		}
	}
}

// snapDepth is how far below the ground can be after a walk: over a ridge, the
// character goes on up the one side while the other falls away.
func (m *move) snapDepth(distance float64) float64 {
	return m.StepHeight + gap + 2*distance*math.Sqrt(1-m.flat*m.flat)/m.flat
}

// walk follows the ground for a distance, which is positive to the right.
func (m *move) walk(normal geom.Vec2, distance float64) {
	for range maxSlides {
		c, blocked := m.advance(clockwise(normal).Mul(distance))
		if !blocked {
			return
		}
		distance *= 1 - c.Fraction
		if normal = c.Normal; !m.isGround(normal) {
			if !m.stepUp(distance) {
				m.bump(&c)
				m.brake(c.Normal)
			}
			return
		}
	}
}

// stepUp tries to go on by rising, moving across and coming down on ground.
func (m *move) stepUp(distance float64) bool {
	if m.StepHeight == 0 {
		return false
	}
	start, sole := m.position, m.sole()
	m.advance(m.up.Mul(m.StepHeight))
	raised := m.position
	m.advance(m.right.Mul(distance))
	if m.position.Sub(raised).Len() > slop {
		c, landed := m.advance(m.up.Mul(start.Sub(raised).Dot(m.up) - gap))
		if _, ok := m.support(&c); landed && ok && c.Point.Dot(m.up)-sole <= m.StepHeight+slop {
			return true
		}
	}
	m.position = start
	return false
}

// snap puts the character on the ground, if there is some within depth below it.
func (m *move) snap(depth float64) bool {
	start := m.position
	if c, blocked := m.advance(m.up.Mul(-depth)); blocked && m.land(&c) {
		return true
	}
	m.position = start
	return false
}

// fly moves through the air, sliding along what it meets, until it lands.
func (m *move) fly(motion geom.Vec2) {
	var previous geom.Vec2
	falling := m.Velocity.Dot(m.up) <= 0
	for range maxSlides {
		c, blocked := m.advance(motion)
		if !blocked {
			return
		}
		motion = motion.Mul(1 - c.Fraction)
		if falling && m.land(&c) {
			normal, distance := m.Ground.Normal, motion.Dot(m.right)
			m.Ground = Contact{}
			m.walk(normal, distance)
			m.snap(m.snapDepth(math.Abs(distance)))
			return
		}
		motion = m.deflect(motion, &c)
		if motion.Dot(previous) < -collide.Tolerance {
			// Wedged between two walls it can fall no farther, so let it stand and jump.
			if falling && c.Normal.Add(previous).Dot(m.up) > level && c.Normal.Dot(m.right)*previous.Dot(m.right) < 0 {
				m.stand(&c, m.up)
			}
			return
		}
		previous = c.Normal
	}
}

// deflect returns what is left of a motion through the air after a contact.
func (m *move) deflect(motion geom.Vec2, c *touch) geom.Vec2 {
	if m.isGround(c.Normal) { // a jump that skims a slope
		return withoutInward(motion, c.Normal)
	}
	m.bump(c)
	if m.isGround(c.Normal.Neg()) {
		m.Velocity = withoutInward(m.Velocity, m.up.Neg())
	} else {
		// Pushing against a steep slope must not lift the character, or hold it up.
		motion = withoutInward(motion, m.brake(c.Normal))
	}
	return withoutInward(motion, c.Normal)
}

// brake stops the character's speed across Up towards a surface, and returns the
// normal of an upright wall in its place.
func (m *move) brake(normal geom.Vec2) geom.Vec2 {
	upright := m.right.Mul(math.Copysign(1, normal.Dot(m.right)))
	m.Velocity, m.drift = withoutInward(m.Velocity, upright), withoutInward(m.drift, upright)
	return upright
}

// bump records a contact as the wall or the ceiling.
func (m *move) bump(c *touch) {
	if m.isGround(c.Normal.Neg()) {
		m.Ceiling = c.contact(c.Normal)
	} else {
		m.Wall = c.contact(c.Normal)
	}
}

// land makes a contact the ground, if it can be stood on.
func (m *move) land(c *touch) bool {
	normal, ok := m.support(c)
	if ok {
		m.stand(c, normal)
	}
	return ok
}

func (m *move) stand(c *touch, normal geom.Vec2) { m.Ground, m.footing = c.contact(normal), *c }

// support returns the normal of the ground at a contact, and false if it is none. At
// the edge of a step the contact's own normal leans, so the step's top is asked.
func (m *move) support(c *touch) (geom.Vec2, bool) {
	low := c.Normal.Dot(m.up) > level && c.Point.Dot(m.up)-m.sole() <= m.StepHeight+slop
	if !m.isGround(c.Normal) && !low {
		return geom.Vec2{}, false
	}
	best, found := c.Normal, false
	for face := range m.facesAt(c) {
		if m.isGround(face) && (!found || face.Dot(c.Normal) > best.Dot(c.Normal)) {
			best, found = face, true
		}
	}
	return best, m.isGround(best)
}

func (m *move) onGround() bool { return !m.Ground.Collider.IsZero() }

func (m *move) isGround(normal geom.Vec2) bool { return normal.Dot(m.up) >= m.flat }

// sole returns the height, along Up, of flat ground that the character would rest on.
func (m *move) sole() float64 {
	origin := collide.Point(geom.Vec2{})
	return m.position.Dot(m.up) + collide.Gap(&origin, &m.hull, m.up)
}

// across returns v without its part along Up.
func (m *move) across(v geom.Vec2) geom.Vec2 { return m.right.Mul(v.Dot(m.right)) }

// withoutInward returns v without the part that goes into a surface.
func withoutInward(v, normal geom.Vec2) geom.Vec2 { return v.Sub(normal.Mul(min(v.Dot(normal), 0))) }

func clockwise(v geom.Vec2) geom.Vec2 { return v.Perp().Neg() }
