package mover

import (
	"cmp"
	"iter"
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

// solid reports whether an obstacle stops the character at a point of its outline.
//
// A round foot can meet the corner of a one-way platform from below the top, with a normal that
// leans outwards. That is ground for a character that came from above, and otherwise nothing.
func (m *move) solid(o *Obstacle, point, normal geom.Vec2) bool {
	if o.OneWay == (geom.Vec2{}) {
		return true
	}
	if normal.Dot(o.OneWay) < driver.OneWayCos {
		return false
	}
	faces, count := o.Hull.Faces(point)
	for _, face := range faces[:count] {
		leansNoMore := m.up.Cross(normal)*normal.Cross(face) >= -1e-12
		if leansNoMore && face.Dot(o.OneWay) >= driver.OneWayCos {
			return true
		}
	}
	return m.isGround(normal) && point.Dot(m.up) <= max(m.cleared, m.sole())+slop
}

// facesAt yields the normals of a collider's flat sides at a contact. At a corner those are
// of all its pieces that meet there, such as tiles, less the sides that lie against each other.
func (m *move) facesAt(c *touch) iter.Seq[geom.Vec2] {
	return func(yield func(geom.Vec2) bool) {
		if faces, count := c.obstacle.Hull.Faces(c.Point); !isCorner(faces, count) {
			for _, face := range faces[:count] {
				if !yield(face) {
					break
				}
			}
			return
		}
		for i := range m.obstacles {
			o := &m.obstacles[i]
			if o.Collider != c.obstacle.Collider || !o.bounds.Grow(collide.JoinGap).Contains(c.Point) {
				continue
			}
			faces, count := o.Hull.Faces(c.Point)
			for k := 0; k < count && isCorner(faces, count); k++ {
				if !m.isInside(o.Collider, collide.Beside(c.Point, faces[k], faces[1-k])) && !yield(faces[k]) {
					return
				}
			}
		}
	}
}

// isCorner tells the faces of a corner from the two sides of a line.
func isCorner(faces [2]geom.Vec2, count int) bool { return count == 2 && faces[0].Cross(faces[1]) != 0 }

func (m *move) isInside(collider ecs.Entity, point geom.Vec2) bool {
	hull := collide.Point(point)
	for i := range m.obstacles {
		o := &m.obstacles[i]
		if o.Collider == collider && o.OneWay == (geom.Vec2{}) && o.bounds.Contains(point) && collide.Overlap(&hull, &o.Hull) {
			return true
		}
	}
	return false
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
			dropping, m.passing = dropping || m.dropping, true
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
	if m.dropping || !m.solid(o, apart.A, apart.Normal) {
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
		hit, ok := m.blocks(o, &here, motion)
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
func (m *move) blocks(o *Obstacle, hull *collide.Hull, motion geom.Vec2) (collide.Hit, bool) {
	slim := *hull
	slim.Radius -= slop
	deep, ok := collide.Cast(&slim, motion, &o.Hull)
	if deep.Depth > 0 && o.Collider == m.press.Collider {
		deep.Normal = m.press.Normal
		return deep, deep.Normal.Dot(motion) < -collide.Tolerance
	}
	if !ok || deep.Normal.Dot(motion) > -collide.Tolerance || !m.solid(o, deep.Point, deep.Normal) {
		return collide.Hit{}, false
	}
	if deep.Depth > 0 && o.OneWay != (geom.Vec2{}) && m.isPassing(hull, o) { // this move came in by its side
		return collide.Hit{}, false
	}
	if hit, ok := collide.Cast(hull, motion, &o.Hull); ok && hit.Normal.Dot(motion) < -collide.Tolerance {
		return hit, true
	}
	return deep, true
}

// depenetrate takes the character out of what it overlaps, or finds it stuck.
func (m *move) depenetrate() {
	if m.Stuck && !m.backOut() {
		return
	}
	start := m.position
	pushes, freed := m.pushOut()
	if m.Stuck, m.press = false, (Contact{}); freed && pushes <= 1 {
		return
	}
	pushed := m.position
	m.position = start
	switch lifted := m.liftOut(); {
	case freed && (!lifted || pushed.Sub(start).Len() < m.position.Sub(start).Len()):
		m.position = pushed
	case !lifted:
		m.position, m.Stuck = start, true
		deepest := m.deepest()
		m.press = deepest.contact(deepest.Normal)
	}
}

// backOut takes a stuck character out of the press by the way that it came in, and reports whether
// there was room. Once a press is halfway through, the shortest way out is on its far side.
func (m *move) backOut() bool {
	here, depth := m.hull.Shifted(m.position), 0.0
	for i := range m.obstacles {
		if o := &m.obstacles[i]; o.Collider == m.press.Collider && collide.Overlap(&o.Hull, &here) {
			depth = max(depth, -collide.Gap(&o.Hull, &here, m.press.Normal))
		}
	}
	if depth <= gap || depth > m.height() {
		return depth <= gap
	}
	_, blocked := m.advance(m.press.Normal.Mul(depth))
	return !blocked
}

// pushOut undoes the deepest overlap, time and again, going no farther than the
// character is high. It reports how many pushes it made and whether they sufficed.
func (m *move) pushOut() (pushes int, freed bool) {
	for start := m.position; m.position.Sub(start).Len() <= m.height(); pushes++ {
		deepest := m.deepest()
		depth, out := deepest.Depth, deepest.Normal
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

// deepest returns the character's deepest overlap, which has no Depth if there is none.
func (m *move) deepest() (c touch) {
	here := m.hull.Shifted(m.position)
	bounds := here.Bounds()
	for i := range m.obstacles {
		if o := &m.obstacles[i]; o.bounds.Overlaps(bounds) {
			if apart := collide.Distance(&o.Hull, &here); -apart.Distance > c.Depth && m.solid(o, apart.A, apart.Normal) {
				c = touch{collide.Hit{Point: apart.A, Normal: apart.Normal, Depth: -apart.Distance}, o}
			}
		}
	}
	return c
}

// liftOut lifts a character that is sunk among tiles, each of which would only push
// it into the next. It reports whether that frees it.
func (m *move) liftOut() bool {
	lift := m.up.Mul(m.height() / 2) // too little to get through a ceiling
	m.position = m.position.Add(lift)
	if m.deepest().Depth > slop {
		return false
	}
	m.advance(lift.Neg())
	return true
}

func (m *move) height() float64 { return -collide.Gap(&m.hull, &m.hull, m.up) }
