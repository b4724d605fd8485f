package physics

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

// Contacts tells what touches and overlaps what: the pairs that have had a
// [contact.Begin] or [contact.Enter] and not yet its end, less those with a dead
// collider. Only a step or a paused frame changes that, so parallel systems may ask.
type Contacts struct{ held ecs.Resource[ledgersOfWorld] }

// ledgers are kept by the world, so that a new bridge carries on from them.
type ledgers struct {
	world              *ecs.World
	contacts, overlaps ledger
}

// ledgersOfWorld is the resource. It is empty until the world has had a bridge.
type ledgersOfWorld struct{ *ledgers }

// ContactsOf returns the scope's contacts. Make it once and keep it.
func ContactsOf(s ecs.Scope) Contacts { return Contacts{ecs.ReadResource[ledgersOfWorld](s)} }

// Touching yields the solid contacts of a collider, or of all the colliders of a
// body, each seen from e's side, the latest first.
func (c Contacts) Touching(e ecs.Entity) iter.Seq[contact.Pair] {
	return func(yield func(contact.Pair) bool) {
		if all := c.held.Get(); all.ledgers != nil {
			all.contacts.openAround(all.world, e, yield)
		}
	}
}

// Overlapping is [Contacts.Touching] for sensors: it yields what is inside e's
// sensors, and the sensors that e is inside.
func (c Contacts) Overlapping(e ecs.Entity) iter.Seq[contact.Pair] {
	return func(yield func(contact.Pair) bool) {
		if all := c.held.Get(); all.ledgers != nil {
			all.overlaps.openAround(all.world, e, yield)
		}
	}
}

func (g *ledger) openAround(w *ecs.World, e ecs.Entity, yield func(contact.Pair) bool) {
	for id, slot := range g.around(e) {
		l := &g.rows[id]
		pair := l.Pair
		if slot >= otherSlot {
			pair = pair.Flip()
		}
		if l.open && w.Alive(pair.Collider) && w.Alive(pair.Other) && !yield(pair) {
			return
		}
	}
}
