package mover

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxPushes bounds the rounds of pushing a character out of what it overlaps.
const maxPushes = 16

// touch is where a character met an obstacle. It is valid until the next gather.
type touch struct {
	collide.Hit
	obstacle *Obstacle
}

func (c *touch) contact(normal geom.Vec2) Contact {
	return Contact{Collider: c.obstacle.Collider, Body: c.obstacle.Body, Point: c.Point, Normal: normal}
}

func (o *Obstacle) solidFrom(normal geom.Vec2) bool {
	return o.OneWay == geom.Vec2{} || normal.Dot(o.OneWay) >= driver.OneWayCos
}

// gather lists the obstacles within reach of the character, but for those of one body.
func (m *move) gather(reach float64, except ecs.Entity) error {
	here := m.hull.Shifted(m.position)
	region := here.Bounds().Grow(reach)
	near, err := m.world.AppendObstacles(m.obstacles[:0], region)
	m.obstacles = near[:0]
	dropping := m.DropThrough
	for i := range near {
		o := &near[i]
		switch o.bounds = o.Hull.Bounds(); {
		case o.Body == except || !o.bounds.Overlaps(region):
		case o.OneWay != geom.Vec2{} && (m.DropThrough || m.isPassing(&here, o)):
			dropping = dropping || m.dropping
		default:
			m.obstacles = append(m.obstacles, *o)
		}
	}
	if except.IsZero() {
		m.dropping = dropping
	}
	slices.SortFunc(m.obstacles, func(a, b Obstacle) int {
		return cmp.Or(a.Collider.Compare(b.Collider), collide.ComparePoints(a.bounds.Min, b.bounds.Min), collide.ComparePoints(a.bounds.Max, b.bounds.Max))
	})
	return err
}

// isPassing reports whether the character is on its way through a one-way obstacle:
// deeper in it than the gap, or the obstacle's own rise in one step, explains.
func (m *move) isPassing(here *collide.Hull, o *Obstacle) bool {
	apart := collide.Distance(&o.Hull, here)
	if apart.Distance >= -collide.Tolerance {
		return false
	}
	if m.dropping || !o.solidFrom(apart.Normal) {
		return true
	}
	body, _ := m.world.Body(o.Body)
	rise := body.shiftAt(apart.A, m.dt).Dot(apart.Normal)
	return -apart.Distance > gap+max(rise, 0)
}

// advance moves the character by motion, or up to the first obstacle in its way.
func (m *move) advance(motion geom.Vec2) (first touch, blocked bool) {
	length := motion.Len()
	if length < collide.Tolerance {
		return touch{}, false
	}
	here := m.hull.Shifted(m.position)
	start := here.Bounds()
	swept := start.Union(geom.Rect{Min: start.Min.Add(motion), Max: start.Max.Add(motion)})
	for i := range m.obstacles {
		o := &m.obstacles[i]
		if !o.bounds.Overlaps(swept) {
			continue
		}
		hit, ok := o.blocks(&here, motion)
		if !ok {
			continue
		}
		// At the foot of a wall both are met at once, and the ground is what counts.
		lead := (first.Fraction - hit.Fraction) * length
		if !blocked || lead > slop/2 || lead > -slop/2 && hit.Normal.Dot(m.up) > first.Normal.Dot(m.up) {
			first, blocked = touch{hit, o}, true
		}
	}
	if blocked {
		motion = motion.Mul(first.Fraction)
	}
	m.position = m.position.Add(motion)
	return first, blocked
}

// blocks returns where a hull must stop for o, if o does more than graze it.
func (o *Obstacle) blocks(hull *collide.Hull, motion geom.Vec2) (collide.Hit, bool) {
	slim := *hull
	slim.Radius -= slop
	deep, ok := collide.Cast(&slim, motion, &o.Hull)
	if !ok || deep.Normal.Dot(motion) > -collide.Tolerance || !o.solidFrom(deep.Normal) {
		return collide.Hit{}, false
	}
	if hit, ok := collide.Cast(hull, motion, &o.Hull); ok && hit.Normal.Dot(motion) < -collide.Tolerance {
		return hit, true
	}
	return deep, true
}

// depenetrate takes the character out of what it overlaps, or finds it stuck.
func (m *move) depenetrate() {
	start := m.position
	pushes, freed := m.pushOut()
	if m.Stuck = false; freed && pushes <= 1 {
		return
	}
	pushed := m.position
	m.position = start
	switch lifted := m.liftOut(); {
	case freed && (!lifted || pushed.Sub(start).Len() < m.position.Sub(start).Len()):
		m.position = pushed
	case !lifted:
		m.position, m.Stuck = start, true
	}
}

// pushOut undoes the deepest overlap, time and again, going no farther than the
// character is high. It reports how many pushes it made and whether they sufficed.
func (m *move) pushOut() (pushes int, freed bool) {
	for start := m.position; m.position.Sub(start).Len() <= m.height(); pushes++ {
		depth, out := m.deepest()
		if depth <= collide.Tolerance || pushes == maxPushes {
			return pushes, depth <= gap // a tight fit is no overlap
		}
		if m.isGround(out) { // straight up, or it would creep down the slope
			depth, out = depth/out.Dot(m.up), m.up
		}
		m.position = m.position.Add(out.Mul(depth))
	}
	return pushes, false
}

// deepest returns the character's deepest overlap and the direction out of it.
func (m *move) deepest() (depth float64, out geom.Vec2) {
	here := m.hull.Shifted(m.position)
	bounds := here.Bounds()
	for i := range m.obstacles {
		if o := &m.obstacles[i]; o.bounds.Overlaps(bounds) {
			if apart := collide.Distance(&o.Hull, &here); -apart.Distance > depth && o.solidFrom(apart.Normal) {
				depth, out = -apart.Distance, apart.Normal
			}
		}
	}
	return depth, out
}

// liftOut lifts a character that is sunk among tiles, each of which would only push
// it into the next. It reports whether that frees it.
func (m *move) liftOut() bool {
	lift := m.up.Mul(m.height() / 2) // too little to get through a ceiling
	m.position = m.position.Add(lift)
	if depth, _ := m.deepest(); depth > slop {
		return false
	}
	m.advance(lift.Neg())
	return true
}

func (m *move) height() float64 { return -collide.Gap(&m.hull, &m.hull, m.up) }
