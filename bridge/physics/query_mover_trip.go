package physics

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// moverGap is how far a character keeps from colliders. It is where a solver
	// lets two skins rest, so a character with a body does not shove what it touches.
	moverGap = 1.5 * driver.Skin
	// moverSlop is how far into that gap an obstacle must reach to block. It lets a
	// character that rests on one tile pass over the corner of the next.
	moverSlop = 1e-4
	// maxSlides bounds the surfaces that one motion follows.
	maxSlides = 8
	// level is the least cosine with Up at which a normal counts as pointing up at all.
	level = 0.01
)

// trip is one move in progress, on a copy of the mover.
type trip struct {
	Mover
	search   *search
	self     ecs.Entity
	dt       float64
	hull     collide.Hull // about the origin, with the gap
	position geom.Vec2

	up, right geom.Vec2
	flat      float64 // the least cosine between Up and the normal of ground
	footing   touch   // what ground was made from
}

func newTrip(s *search, m *Mover, shape *driver.Geometry, self ecs.Entity, from geom.Vec2, dt float64) trip {
	t := trip{Mover: *m, search: s, self: self, dt: dt, position: from, hull: collide.Place(shape, geom.Identity())}
	t.hull.Radius += moverGap
	t.up = cmp.Or(m.Up, geom.V(0, 1)).Unit()
	t.right = clockwise(t.up)
	t.flat = math.Cos(cmp.Or(m.MaxSlope, defaultMaxSlope)) - 1e-9 // a slope of just the limit is ground
	return t
}

func (t *trip) run() error {
	stood, held := t.ground, t.ride
	t.ground, t.wall, t.ceiling, t.ride = Hit{}, Hit{}, Hit{}, ride{}
	if err := t.catchUp(&held); err != nil {
		return err
	}
	walking := !stood.Collider.IsZero()
	if walking && t.Velocity.Dot(t.up) > 0 {
		walking = false
		t.leave(&held)
	}

	// A walk may be followed by a snap, and by a fall if that finds nothing.
	way := (t.Velocity.Len() + t.drift.Len() + math.Abs(held.belt)) * t.dt
	if err := t.gather(t.snapDepth(way)+2*way+t.StepHeight+t.height(), ecs.Entity{}); err != nil {
		return err
	}
	t.depenetrate()
	if walking {
		t.stride(stood.Normal, &held)
	} else {
		t.fly(t.Velocity.Add(t.drift).Mul(t.dt))
	}
	if !t.OnGround() && t.Velocity.Dot(t.up) <= 0 {
		t.snap(2 * moverSlop)
	}
	if !t.OnGround() {
		return nil
	}
	t.Velocity, t.drift = t.across(t.Velocity), geom.Vec2{}
	return t.board()
}

// stride is the move of a character that starts on ground with this normal.
func (t *trip) stride(normal geom.Vec2, ride *ride) {
	distance := (t.Velocity.Dot(t.right) + ride.belt) * t.dt
	t.walk(normal, distance)
	if !t.snap(t.snapDepth(math.Abs(distance))) {
		t.fly(t.up.Mul(t.Velocity.Dot(t.up) * t.dt))
		if !t.OnGround() {
			t.leave(ride)
		}
	}
}

// snapDepth is how far below the ground can be after a walk: over a ridge, the
// character goes on up the one side while the other falls away.
func (t *trip) snapDepth(distance float64) float64 {
	return t.StepHeight + moverGap + 2*distance*math.Sqrt(1-t.flat*t.flat)/t.flat
}

// walk follows the ground for a distance, which is positive to the right.
func (t *trip) walk(normal geom.Vec2, distance float64) {
	for range maxSlides {
		c, blocked := t.advance(clockwise(normal).Mul(distance))
		if !blocked {
			return
		}
		distance *= 1 - c.Fraction
		if normal = c.Normal; !t.isGround(normal) {
			if !t.stepUp(distance) {
				t.bump(&c)
				t.brake(c.Normal)
			}
			return
		}
	}
}

// stepUp tries to go on by rising, moving across and coming down on ground.
func (t *trip) stepUp(distance float64) bool {
	if t.StepHeight == 0 {
		return false
	}
	start, sole := t.position, t.sole()
	t.advance(t.up.Mul(t.StepHeight))
	raised := t.position
	t.advance(t.right.Mul(distance))
	if t.position.Sub(raised).Len() > moverSlop {
		c, landed := t.advance(t.up.Mul(start.Sub(raised).Dot(t.up) - moverGap))
		if _, ok := t.support(&c); landed && ok && c.Point.Dot(t.up)-sole <= t.StepHeight+moverSlop {
			return true
		}
	}
	t.position = start
	return false
}

// snap puts the character on the ground, if there is some within depth below it.
func (t *trip) snap(depth float64) bool {
	start := t.position
	if c, blocked := t.advance(t.up.Mul(-depth)); blocked && t.land(&c) {
		return true
	}
	t.position = start
	return false
}

// fly moves through the air, sliding along what it meets, until it lands.
func (t *trip) fly(motion geom.Vec2) {
	var previous geom.Vec2
	falling := t.Velocity.Dot(t.up) <= 0
	for range maxSlides {
		c, blocked := t.advance(motion)
		if !blocked {
			return
		}
		motion = motion.Mul(1 - c.Fraction)
		if falling && t.land(&c) {
			normal, distance := t.ground.Normal, motion.Dot(t.right)
			t.ground = Hit{}
			t.walk(normal, distance)
			t.snap(t.snapDepth(math.Abs(distance)))
			return
		}
		motion = t.deflect(motion, &c)
		if motion.Dot(previous) < -collide.Tolerance {
			// Wedged between two walls it can fall no farther, so let it stand and jump.
			if falling && c.Normal.Add(previous).Dot(t.up) > level && c.Normal.Dot(t.right)*previous.Dot(t.right) < 0 {
				t.stand(&c, t.up)
			}
			return
		}
		previous = c.Normal
	}
}

// deflect returns what is left of a motion through the air after a contact.
func (t *trip) deflect(motion geom.Vec2, c *touch) geom.Vec2 {
	if t.isGround(c.Normal) { // a jump that skims a slope
		return withoutInward(motion, c.Normal)
	}
	t.bump(c)
	if t.isGround(c.Normal.Neg()) {
		t.Velocity = withoutInward(t.Velocity, t.up.Neg())
	} else {
		// Pushing against a steep slope must not lift the character, or hold it up.
		motion = withoutInward(motion, t.brake(c.Normal))
	}
	return withoutInward(motion, c.Normal)
}

// brake stops the character's speed across Up towards a surface, and returns the
// normal of an upright wall in its place.
func (t *trip) brake(normal geom.Vec2) geom.Vec2 {
	upright := t.right.Mul(math.Copysign(1, normal.Dot(t.right)))
	t.Velocity, t.drift = withoutInward(t.Velocity, upright), withoutInward(t.drift, upright)
	return upright
}

// bump records a contact as the wall or the ceiling.
func (t *trip) bump(c *touch) {
	if t.isGround(c.Normal.Neg()) {
		t.ceiling = c.hit(c.Normal)
	} else {
		t.wall = c.hit(c.Normal)
	}
}

// land makes a contact the ground, if it can be stood on.
func (t *trip) land(c *touch) bool {
	normal, ok := t.support(c)
	if ok {
		t.stand(c, normal)
	}
	return ok
}

func (t *trip) stand(c *touch, normal geom.Vec2) { t.ground, t.footing = c.hit(normal), *c }

// support returns the normal of the ground at a contact, and false if it is none. At
// the edge of a step the contact's own normal leans, so the step's top is asked.
func (t *trip) support(c *touch) (geom.Vec2, bool) {
	low := c.Normal.Dot(t.up) > level && c.Point.Dot(t.up)-t.sole() <= t.StepHeight+moverSlop
	if !t.isGround(c.Normal) && !low {
		return geom.Vec2{}, false
	}
	faces, count := c.obstacle.hull.Faces(c.Point)
	if count == 2 && faces[1].Dot(c.Normal) > faces[0].Dot(c.Normal) {
		faces[0], faces[1] = faces[1], faces[0]
	}
	for _, face := range faces[:count] {
		if t.isGround(face) {
			return face, true
		}
	}
	return c.Normal, t.isGround(c.Normal)
}

func (t *trip) isGround(normal geom.Vec2) bool { return normal.Dot(t.up) >= t.flat }

// sole returns the height, along Up, of flat ground that the character would rest on.
func (t *trip) sole() float64 {
	origin := collide.Point(geom.Vec2{})
	return t.position.Dot(t.up) + collide.Gap(&origin, &t.hull, t.up)
}

// across returns v without its part along Up.
func (t *trip) across(v geom.Vec2) geom.Vec2 { return t.right.Mul(v.Dot(t.right)) }

// withoutInward returns v without the part that goes into a surface.
func withoutInward(v, normal geom.Vec2) geom.Vec2 { return v.Sub(normal.Mul(min(v.Dot(normal), 0))) }

func clockwise(v geom.Vec2) geom.Vec2 { return v.Perp().Neg() }
