package physicstest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
)

// An openPair has begun and not ended. The older collider comes first.
type openPair struct {
	first, second ecs.Entity
	overlap       bool
}

func pairOf(a, b ecs.Entity, overlap bool) openPair {
	if a.Compare(b) > 0 {
		a, b = b, a
	}
	return openPair{a, b, overlap}
}

func (p *player) hear(_ ecs.Entity, event contact.Event) {
	p.trace = append(p.trace, fmt.Sprint(event))
	pair := pairOf(event.Collider, event.Other, event.Kind == contact.KindEnter || event.Kind == contact.KindExit)
	opens := event.Kind == contact.KindBegin || event.Kind == contact.KindEnter
	if p.open[pair] == opens {
		p.unexpected = append(p.unexpected, fmt.Errorf("%v and %v %v out of turn", pair.first, pair.second, event.Kind))
	}
	if p.open[pair] = true; !opens {
		delete(p.open, pair)
	}
}

// checkPairs compares the pairs that events have left open with those that the
// bridge lists, and with the contacts in the backend.
func (p *player) checkPairs(held *driver.Snapshot) {
	listed, contacts := map[openPair]bool{}, physics.ContactsOf(p.World)
	for _, e := range p.cast {
		for pair := range contacts.Touching(e) {
			listed[pairOf(pair.Collider, pair.Other, false)] = true
		}
		for pair := range contacts.Overlapping(e) {
			listed[pairOf(pair.Collider, pair.Other, true)] = true
		}
	}
	p.WantSame("the pairs that the bridge lists, against those left open by events", spell(listed), spell(p.open))
	if p.stepped {
		p.checkContacts(held)
	}
}

// checkContacts requires an open pair for every contact in the backend. The reverse
// is looser: across a new shape or a rebuild, a pair stays open while it is close.
func (p *player) checkContacts(held *driver.Snapshot) {
	colliders, bounds := map[driver.ShapeID]ecs.Entity{}, map[ecs.Entity]geom.Rect{}
	for i := range held.Shapes {
		shape := &held.Shapes[i]
		e := p.cast[placeOfShape(shape)]
		piece := shape.Geometry.Bounds(p.Held(p.ownerOf(e)).Pose.Affine())
		colliders[shape.ID], bounds[e] = e, cmp.Or(bounds[e], piece).Union(piece)
	}
	touching := map[openPair]bool{}
	for _, c := range held.Contacts {
		pair := pairOf(colliders[c.A], colliders[c.B], false)
		rig.Want(p.Sim, fmt.Sprintf("whether the backend's contact of %v and %v has begun", pair.first, pair.second), p.open[pair], true)
		touching[pair] = true
	}
	for pair := range p.open {
		near := bounds[pair.first].Grow(5 * driver.Skin).Overlaps(bounds[pair.second])
		sensed := p.Colliders.MustGet(pair.first).Sensor || p.Colliders.MustGet(pair.second).Sensor
		if !touching[pair] && !near || sensed != pair.overlap {
			p.T.Errorf("%v and %v should have ended: they are near %v, and one is a sensor %v", pair.first, pair.second, near, sensed)
		}
	}
}

func spell(pairs map[openPair]bool) (lines []string) {
	for pair := range pairs {
		lines = append(lines, fmt.Sprintf("%v and %v, overlap %v", pair.first, pair.second, pair.overlap))
	}
	slices.Sort(lines)
	return lines
}
