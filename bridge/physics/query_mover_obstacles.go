package physics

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

// obstacle is a piece of a collider within a character's reach.
type obstacle struct {
	collider, owner ecs.Entity
	hull            collide.Hull
	bounds          geom.Rect
	oneWay          geom.Vec2 // in the world
	belt            float64
}

// touch is where a character met an obstacle. It is valid until the next gather.
type touch struct {
	collide.Hit
	obstacle *obstacle
}

func (c *touch) hit(normal geom.Vec2) Hit {
	return Hit{Collider: c.obstacle.collider, Body: c.obstacle.owner, Point: c.Point, Normal: normal}
}

func (o *obstacle) solidFrom(normal geom.Vec2) bool {
	return o.oneWay == geom.Vec2{} || normal.Dot(o.oneWay) >= driver.OneWayCos
}

// gather lists the obstacles within reach of the character, but for those of one body.
func (t *trip) gather(reach float64, except ecs.Entity) error {
	s, here := t.search, t.hull.Shifted(t.position)
	region := here.Bounds().Grow(reach)
	s.pieces, s.obstacles = append(s.pieces[:0], collide.Rect(region)), s.obstacles[:0]
	dropping := t.DropThrough
	err := s.eachNear(geom.Vec2{}, &Filter{}, func(_ int, shape shapeView) {
		if Layers(shape.Filter.Layers)&^t.Ignore == 0 || shape.owner == except || t.owns(shape.collider) {
			return
		}
		o := obstacle{collider: shape.collider, owner: shape.owner, hull: shape.hull(), belt: shape.Material.SurfaceSpeed}
		if o.bounds = o.hull.Bounds(); !o.bounds.Overlaps(region) {
			return
		}
		if shape.OneWay != (geom.Vec2{}) {
			o.oneWay = shape.OneWay.Rotate(shape.pose.Rotation)
			if t.DropThrough || t.isPassing(&here, &o) {
				dropping = dropping || t.dropping
				return
			}
		}
		s.obstacles = append(s.obstacles, o)
	})
	if except.IsZero() {
		t.dropping = dropping
	}
	slices.SortFunc(s.obstacles, func(a, b obstacle) int {
		return cmp.Or(a.collider.Compare(b.collider), comparePoints(a.bounds.Min, b.bounds.Min), comparePoints(a.bounds.Max, b.bounds.Max))
	})
	return err
}

func (t *trip) owns(collider ecs.Entity) bool {
	for !collider.IsZero() && collider != t.self {
		collider = t.search.bridge.world.Parent(collider)
	}
	return !collider.IsZero()
}

// isPassing reports whether the character is on its way through a one-way obstacle:
// deeper in it than the gap, or the obstacle's own rise in one step, explains.
func (t *trip) isPassing(here *collide.Hull, o *obstacle) bool {
	apart := collide.Distance(&o.hull, here)
	if apart.Distance >= -collide.Tolerance {
		return false
	}
	if t.dropping || !o.solidFrom(apart.Normal) {
		return true
	}
	rise := t.search.bridge.bodies.of(o.owner).shiftAt(apart.A, t.dt).Dot(apart.Normal)
	return -apart.Distance > moverGap+max(rise, 0)
}

// advance moves the character by motion, or up to the first obstacle in its way.
func (t *trip) advance(motion geom.Vec2) (first touch, blocked bool) {
	length := motion.Len()
	if length < collide.Tolerance {
		return touch{}, false
	}
	here := t.hull.Shifted(t.position)
	start := here.Bounds()
	swept := start.Union(geom.Rect{Min: start.Min.Add(motion), Max: start.Max.Add(motion)})
	for i := range t.search.obstacles {
		o := &t.search.obstacles[i]
		if !o.bounds.Overlaps(swept) {
			continue
		}
		hit, ok := o.blocks(&here, motion)
		if !ok {
			continue
		}
		// At the foot of a wall both are met at once, and the ground is what counts.
		lead := (first.Fraction - hit.Fraction) * length
		if !blocked || lead > moverSlop/2 || lead > -moverSlop/2 && hit.Normal.Dot(t.up) > first.Normal.Dot(t.up) {
			first, blocked = touch{hit, o}, true
		}
	}
	if blocked {
		motion = motion.Mul(first.Fraction)
	}
	t.position = t.position.Add(motion)
	return first, blocked
}

// blocks returns where a hull must stop for o, if o does more than graze it.
func (o *obstacle) blocks(hull *collide.Hull, motion geom.Vec2) (collide.Hit, bool) {
	slim := *hull
	slim.Radius -= moverSlop
	deep, ok := collide.Cast(&slim, motion, &o.hull)
	if !ok || deep.Normal.Dot(motion) > -collide.Tolerance || !o.solidFrom(deep.Normal) {
		return collide.Hit{}, false
	}
	if hit, ok := collide.Cast(hull, motion, &o.hull); ok && hit.Normal.Dot(motion) < -collide.Tolerance {
		return hit, true
	}
	return deep, true
}

// depenetrate takes the character out of what it overlaps, or finds it stuck.
func (t *trip) depenetrate() {
	start := t.position
	pushes, freed := t.pushOut()
	if t.stuck = false; freed && pushes <= 1 {
		return
	}
	pushed := t.position
	t.position = start
	switch lifted := t.surface(); {
	case freed && (!lifted || pushed.Sub(start).Len() < t.position.Sub(start).Len()):
		t.position = pushed
	case !lifted:
		t.position, t.stuck = start, true
	}
}

// pushOut undoes the deepest overlap, time and again, going no farther than the
// character is high. It reports how many pushes it made and whether they sufficed.
func (t *trip) pushOut() (pushes int, freed bool) {
	for start := t.position; t.position.Sub(start).Len() <= t.height(); pushes++ {
		depth, out := t.deepest()
		if depth <= collide.Tolerance || pushes == maxPushes {
			return pushes, depth <= moverGap // a tight fit is no overlap
		}
		if t.isGround(out) { // straight up, or it would creep down the slope
			depth, out = depth/out.Dot(t.up), t.up
		}
		t.position = t.position.Add(out.Mul(depth))
	}
	return pushes, false
}

// deepest returns the character's deepest overlap and the direction out of it.
func (t *trip) deepest() (depth float64, out geom.Vec2) {
	here := t.hull.Shifted(t.position)
	bounds := here.Bounds()
	for i := range t.search.obstacles {
		if o := &t.search.obstacles[i]; o.bounds.Overlaps(bounds) {
			if apart := collide.Distance(&o.hull, &here); -apart.Distance > depth && o.solidFrom(apart.Normal) {
				depth, out = -apart.Distance, apart.Normal
			}
		}
	}
	return depth, out
}

// surface lifts a character that is sunk among tiles, each of which would only push
// it into the next. It reports whether that frees it.
func (t *trip) surface() bool {
	lift := t.up.Mul(t.height() / 2) // too little to get through a ceiling
	t.position = t.position.Add(lift)
	if depth, _ := t.deepest(); depth > moverSlop {
		return false
	}
	t.advance(lift.Neg())
	return true
}

func (t *trip) height() float64 { return -collide.Gap(&t.hull, &t.hull, t.up) }
