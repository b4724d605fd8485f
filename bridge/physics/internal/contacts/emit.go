package contacts

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/internal/seam"
)

// transition is a pair that differs from what was last emitted.
type transition struct {
	key      pairKey
	id       pairID
	pair     contact.Pair // with the bodies that the colliders have now
	touching bool
	wasOpen  bool
}

// pairTest returns a record's pair as it is now, or zero if the two cannot meet, and whether they touch.
type pairTest func(*pairRecord) (contact.Pair, bool)

// appendTransitions appends those of the dirty pairs, oldest pair first.
func appendTransitions(list []transition, set *pairSet, test pairTest) []transition {
	for _, id := range set.dirty {
		p := set.At(id)
		pair, touching := test(p)
		brief := p.met && !p.open && pair != contact.Pair{}
		if touching != p.open || brief || touching && pair != p.Pair {
			list = append(list, transition{keyOf(p.Collider, p.Other), id, pair, touching, p.open})
		}
	}
	slices.SortFunc(list, func(x, y transition) int {
		return cmp.Or(cmp.Compare(x.key.older, y.key.older), cmp.Compare(x.key.younger, y.key.younger))
	})
	return list
}

// stage is one of the groups that a step's events come in.
type stage uint8

const (
	ends stage = iota
	begins
	briefEnds // of the pairs that began in this very step
)

// emitter sends contact events, and counts them.
type emitter struct {
	batch  outlet[contact.Event]
	begins outlet[contact.Begin]
	ends   outlet[contact.End]
	enters outlet[contact.Enter]
	exits  outlet[contact.Exit]
	counts seam.Counts
}

// outlet sends one type of event, unless nobody listens.
type outlet[T any] struct {
	sender ecs.Sender[T]
	heard  bool
}

func emitterOf(w *ecs.World) (m emitter) {
	m.batch.sender = ecs.SenderOf[contact.Event](w)
	m.begins.sender, m.ends.sender = ecs.SenderOf[contact.Begin](w), ecs.SenderOf[contact.End](w)
	m.enters.sender, m.exits.sender = ecs.SenderOf[contact.Enter](w), ecs.SenderOf[contact.Exit](w)
	return m
}

// start begins a pass, in which nobody can start or stop listening.
func (m *emitter) start() {
	m.counts = seam.Counts{}
	m.batch.listen()
	m.begins.listen()
	m.ends.listen()
	m.enters.listen()
	m.exits.listen()
}

func (o *outlet[T]) listen() { o.heard = o.sender.HasListeners() }

func (o *outlet[T]) send(counts *seam.Counts, to ecs.Entity, event T) {
	if o.heard {
		o.sender.SendTo(to, event)
		counts.Sent++
		counts.Bytes += int(unsafe.Sizeof(event))
	}
}

// emit sends the events of one stage, and brings the records in line with them.
func (m *emitter) emit(now stage, set *pairSet, list []transition, begin, end contact.Kind) {
	for i := range list {
		t := &list[i]
		p := set.At(t.id)
		changedBodies := t.wasOpen && t.touching
		switch {
		case now == ends && changedBodies:
			m.sendToBodies(end, p, t.pair)
		case now == begins && changedBodies:
			before := p.Pair
			set.setPair(t.id, t.pair)
			m.sendToBodies(begin, p, before)
		case now == begins && !t.wasOpen:
			set.setPair(t.id, t.pair)
			p.open = true
			m.sendToAll(begin, p)
		case now == ends && t.wasOpen, now == briefEnds && !t.wasOpen && !t.touching:
			p.open = false
			m.sendToAll(end, p)
		}
	}
}

// sendToAll broadcasts a pair's event, and addresses it to every entity that it names.
func (m *emitter) sendToAll(kind contact.Kind, p *pairRecord) {
	if m.batch.heard {
		event := contact.Event{Kind: kind, Pair: p.Pair}
		if kind == contact.KindBegin {
			event.Impact = p.impact
		}
		m.batch.send(&m.counts, ecs.Entity{}, event)
	}
	if m.begins.heard || m.ends.heard || m.enters.heard || m.exits.heard {
		for slot := range dense.Slots {
			m.sendTo(kind, p, slot)
		}
	}
}

// sendToBodies addresses a pair's event to its bodies that differ from those in except.
func (m *emitter) sendToBodies(kind contact.Kind, p *pairRecord, except contact.Pair) {
	if p.Body != except.Body {
		m.sendTo(kind, p, bodySlot)
	}
	if p.OtherBody != except.OtherBody {
		m.sendTo(kind, p, otherBodySlot)
	}
}

func (m *emitter) sendTo(kind contact.Kind, p *pairRecord, slot int) {
	to, pair, impact := p.entities()[slot], p.Pair, p.impact
	if to.IsZero() {
		return
	}
	if slot >= otherSlot {
		pair, impact.Normal = pair.Flip(), impact.Normal.Neg()
	}
	switch kind {
	case contact.KindBegin:
		m.begins.send(&m.counts, to, contact.Begin{Pair: pair, Impact: impact})
	case contact.KindEnd:
		m.ends.send(&m.counts, to, contact.End{Pair: pair})
	case contact.KindEnter:
		m.enters.send(&m.counts, to, contact.Enter{Pair: pair})
	case contact.KindExit:
		m.exits.send(&m.counts, to, contact.Exit{Pair: pair})
	}
}
