package contacts

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
)

// contactReach is the widest gap across which any engine keeps a contact: both
// skins, and as much again for its slop.
const contactReach = 4 * driver.Skin

func (t *Tracker) recordOf(shapes driver.Pair) *pairRecord {
	return t.pairs.contacts.between(t.mirror.Shape(shapes.A).Collider, t.mirror.Shape(shapes.B).Collider)
}

// countTouching adds up a step's contacts by pair of colliders, and returns how many there were.
func (t *Tracker) countTouching(results *driver.Results) int {
	// So that not even the rounding of a sum depends on the backend's order.
	slices.SortFunc(results.Began, func(x, y driver.Contact) int { return x.Compare(y.Pair) })
	for i := range results.Began {
		t.countBegin(&results.Began[i])
	}
	for _, shapes := range results.Ended {
		p := t.recordOf(shapes)
		p.touching = max(p.touching-1, 0)
		p.parted = p.touching == 0
	}
	return len(results.Began) + len(results.Ended)
}

// countBegin keeps where the fastest of a pair's shapes hit, and adds up their impulses.
func (t *Tracker) countBegin(began *driver.Contact) {
	p := t.recordOf(began.Pair)
	if !p.met || began.Speed > p.impact.Speed {
		p.impact.Point, p.impact.Normal, p.impact.Speed = began.Point, began.Normal, began.Speed
		if t.mirror.Shape(began.A).Collider == p.Collider {
			p.impact.Normal = began.Normal.Neg()
		}
	}
	p.impact.Impulse += began.Impulse
	p.touching++
	p.met = true
}

// markAssumed marks the assumed contacts of the bodies that moved: the backend does
// not know of those, so it will not report their end.
func (t *Tracker) markAssumed(moved []driver.BodyID) (visited int) {
	set := &t.pairs.contacts
	if set.assumed == 0 {
		return 0
	}
	for _, body := range moved {
		for id := range set.byEntity.Of(t.mirror.Body(body).Entity) {
			if set.Peek(id).assumed {
				set.markDirty(id)
			}
		}
	}
	return len(moved)
}

func (t *Tracker) testContact(p *pairRecord) (contact.Pair, bool) {
	sides, ok := t.sidesOf(p)
	ok = ok && sides.solid()
	t.pairs.contacts.setAssumed(p, ok && p.open && p.touching == 0 && t.stillTouch(&sides, p.parted))
	if !ok {
		return contact.Pair{}, false
	}
	return sides.pair(), p.touching > 0 || p.assumed
}

func (t *Tracker) testOverlap(p *pairRecord) (contact.Pair, bool) {
	sides, ok := t.sidesOf(p)
	if !ok || !sides.sensed() {
		p.touching = 0
		return contact.Pair{}, false
	}
	pair := sides.pair()
	if !p.open && (!sides[0].Senses || sides[0].terrain() && sides[1].Senses) {
		pair = pair.Flip()
	}
	return pair, p.touching > 0
}

// stillTouch decides by geometry for an open contact that the backend does not report.
func (t *Tracker) stillTouch(s *sides, parted bool) bool {
	a, b := &s[0], &s[1]
	if a.terrain() {
		return t.stillOnTerrain(b, a, parted)
	} else if b.terrain() {
		return t.stillOnTerrain(a, b, parted)
	}
	oneWay := a.first.OneWay != geom.Vec2{} || b.first.OneWay != geom.Vec2{}
	// A shape that has just shrunk by a hair is about to settle again.
	if parted && (oneWay || !a.Reshaped && !b.Reshaped) {
		return false
	}
	gap := t.distance(a, b)
	passingThrough := oneWay && gap < -contactReach
	return gap <= contactReach && !passingThrough && !t.mirror.JointFilters(a.first.Body, b.first.Body)
}

// distance returns the signed distance between two colliders. Beyond contactReach it
// may return any greater number.
func (t *Tracker) distance(a, b *side) float64 {
	gap, at, otherAt := math.Inf(1), t.mirror.Path(a.first.Body).To.Affine(), t.mirror.Path(b.first.Body).To.Affine()
	for _, id := range a.Shapes {
		piece := collide.Place(&t.mirror.Shape(id).Geometry, at)
		near := piece.Bounds().Grow(contactReach)
		for _, otherID := range b.Shapes {
			if geometry := &t.mirror.Shape(otherID).Geometry; near.Overlaps(geometry.Bounds(otherAt)) {
				other := collide.Place(geometry, otherAt)
				gap = min(gap, collide.Distance(&piece, &other).Distance)
			}
		}
	}
	return gap
}

// side is one collider of a pair, as the mirror has it now.
type side struct {
	Collider
	first *Shape // stands for all its shapes
	body  Body
}

func (s *side) terrain() bool { return s.first.Role == TerrainBounds }

func (s *side) stops() bool { return !s.Senses || s.terrain() }

type sides [2]side

// sidesOf reports whether both colliders are simulated, on different bodies, and let each other meet.
func (t *Tracker) sidesOf(p *pairRecord) (s sides, ok bool) {
	for i, e := range [...]ecs.Entity{p.Collider, p.Other} {
		id := t.mirror.ColliderOf(e)
		if id == 0 {
			return s, false
		}
		if s[i].Collider = t.mirror.Collider(id); len(s[i].Shapes) == 0 {
			return s, false
		}
		s[i].first = t.mirror.Shape(s[i].Shapes[0])
		s[i].body = t.mirror.Body(s[i].first.Body)
	}
	// A terrain's parts have filters of their own.
	meet := s[0].first.Filter.Collides(s[1].first.Filter)
	if s[0].terrain() || s[1].terrain() {
		meet = s[0].terrain() != s[1].terrain()
	}
	return s, s[0].first.Body != s[1].first.Body && meet
}

func (s *sides) pair() contact.Pair {
	return contact.Pair{Collider: s[0].Entity, Body: s[0].body.Entity, Other: s[1].Entity, OtherBody: s[1].body.Entity}
}

func (s *sides) sensed() bool { return s[0].Senses || s[1].Senses }

func (s *sides) solid() bool {
	return s[0].stops() && s[1].stops() && (s[0].body.Dynamic || s[1].body.Dynamic)
}
