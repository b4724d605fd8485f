package contacts

import (
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

type pairID uint32

// pairRecord is what is known of one pair of colliders.
type pairRecord struct {
	contact.Pair // as last emitted; the bodies are zero until it first begins

	touching int32 // how many pairs of their shapes touch
	open     bool  // it has had a begin and no end
	assumed  bool  // it is open by its geometry alone: the backend reports no contact
	dirty    bool  // in pairSet.dirty

	// Of the step in hand.
	impact contact.Impact
	met    bool // some of their shapes met, if only briefly
	parted bool // the backend saw the last of their shapes part
}

// The slots of the entities that a pair names.
const (
	colliderSlot = iota
	bodySlot
	otherSlot
	otherBodySlot
)

// entities returns those that the pair names. A body is left out if it is the collider too.
func (p *pairRecord) entities() [dense.Slots]ecs.Entity {
	named := [...]ecs.Entity{colliderSlot: p.Collider, otherSlot: p.Other, otherBodySlot: {}}
	if p.Body != p.Collider {
		named[bodySlot] = p.Body
	}
	if p.OtherBody != p.Other {
		named[otherBodySlot] = p.OtherBody
	}
	return named
}

// pairKey holds the serials of two colliders, the older first.
type pairKey struct{ older, younger uint64 }

func keyOf(a, b ecs.Entity) pairKey {
	return pairKey{min(a.Serial(), b.Serial()), max(a.Serial(), b.Serial())}
}

// pairSet holds pair records, to be found by their colliders or by any entity that they name.
type pairSet struct {
	dense.Pool[pairID, pairRecord]
	byKey    map[pairKey]pairID
	byEntity dense.Adjacency[pairID] // of those that have begun
	dirty    []pairID                // may have to begin, end or change bodies
	assumed  int
}

// between returns the record of two colliders, marked dirty. A new one is seen from
// the older.
func (s *pairSet) between(a, b ecs.Entity) *pairRecord {
	key := keyOf(a, b)
	id, known := s.byKey[key]
	if !known {
		if s.byKey == nil {
			s.byKey = map[pairKey]pairID{}
		}
		if a.Compare(b) > 0 {
			a, b = b, a
		}
		var p *pairRecord
		id, p = s.Add()
		*p, s.byKey[key] = pairRecord{Pair: contact.Pair{Collider: a, Other: b}}, id
	}
	s.markDirty(id)
	return s.At(id)
}

func (s *pairSet) markDirty(id pairID) {
	if p := s.At(id); !p.dirty {
		p.dirty, s.dirty = true, append(s.dirty, id)
	}
}

// markDirtyAround marks the pairs that name e, and reports whether there are any.
func (s *pairSet) markDirtyAround(e ecs.Entity) (found bool) {
	for id := range s.byEntity.Of(e) {
		s.markDirty(id)
		found = true
	}
	return found
}

// clearTouching marks every pair dirty, and takes none of their shapes to touch.
func (s *pairSet) clearTouching() {
	for id, p := range s.All() {
		if !p.Collider.IsZero() {
			p.touching = 0
			s.markDirty(id)
		}
	}
}

// setPair gives a record its entities, and makes it the latest pair of each.
func (s *pairSet) setPair(id pairID, pair contact.Pair) {
	p := s.At(id)
	p.Pair = pair
	s.byEntity.Clear(id)
	s.byEntity.Set(id, p.entities())
}

func (s *pairSet) setAssumed(p *pairRecord, assumed bool) {
	switch {
	case assumed && !p.assumed:
		s.assumed++
	case p.assumed && !assumed:
		s.assumed--
	}
	p.assumed = assumed
}

// endStep empties the dirty list, and drops the records of which nothing is left.
func (s *pairSet) endStep() {
	for _, id := range s.dirty {
		p := s.At(id)
		p.dirty, p.met, p.parted = false, false, false
		p.impact.Speed, p.impact.Impulse = 0, 0
		if !p.open && p.touching == 0 {
			s.byEntity.Clear(id)
			delete(s.byKey, keyOf(p.Collider, p.Other))
			p.Pair = contact.Pair{}
			s.Retire(id)
		}
	}
	s.dirty = s.dirty[:0]
	s.Recycle()
}

func (s *pairSet) trim() (ebbed bool) {
	s.byEntity.Trim()
	if ebbed = s.Trim(); ebbed {
		storage.ShedMap(&s.byKey)
		storage.Shed(&s.dirty)
	}
	return ebbed
}

func (s *pairSet) newHistory(depth int) history.Owner {
	return history.Owners{
		s.NewHistory(depth, dense.Records[pairID, pairRecord]{Restoring: s.reindex}),
		s.byEntity.NewHistory(depth), history.List(depth, &s.dirty), history.Value(depth, &s.assumed),
	}
}

// reindex keeps byKey right for a record that is going back. Another may have taken its key already.
func (s *pairSet) reindex(id pairID, now, then *pairRecord) {
	old, key := keyOf(now.Collider, now.Other), keyOf(then.Collider, then.Other)
	if old == key {
		return
	}
	if s.byKey[old] == id {
		delete(s.byKey, old)
	}
	if !then.Collider.IsZero() {
		s.byKey[key] = id
	}
}

// Pairs is what touches and overlaps what in one world. It knows entities only, so it
// outlives shapes, backends and bridges.
type Pairs struct {
	world              *ecs.World
	contacts, overlaps pairSet
}

// NewPairs returns the pairs of a world in which nothing touches.
func NewPairs(w *ecs.World) *Pairs { return &Pairs{world: w} }

// Touching yields the open contacts that name e, each seen from its side.
func (p *Pairs) Touching(e ecs.Entity, yield func(contact.Pair) bool) {
	p.yieldOpen(&p.contacts, e, yield)
}

// Overlapping is Touching for sensors.
func (p *Pairs) Overlapping(e ecs.Entity, yield func(contact.Pair) bool) {
	p.yieldOpen(&p.overlaps, e, yield)
}

func (p *Pairs) yieldOpen(set *pairSet, e ecs.Entity, yield func(contact.Pair) bool) {
	for id, slot := range set.byEntity.Of(e) {
		record := set.Peek(id)
		pair := record.Pair
		if slot >= otherSlot {
			pair = pair.Flip()
		}
		if record.open && p.world.Alive(pair.Collider) && p.world.Alive(pair.Other) && !yield(pair) {
			return
		}
	}
}
