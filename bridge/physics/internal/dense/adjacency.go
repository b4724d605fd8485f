package dense

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
)

// Slots is how many entities a record of an [Adjacency] can name.
const Slots = 4

// Adjacency finds the records that name an entity, as a joint names its bodies. It keeps
// a doubly linked list for each entity index, so a record leaves a long one in constant time.
type Adjacency[ID ~uint32] struct {
	heads []int32 // by entity index; a dead entity shares its list with its successors
	nodes []node  // Slots for each id, so that node 0 is never in use
}

type node struct {
	entity         ecs.Entity
	previous, next int32
}

// Set replaces the entities that a record names. Zero ones are skipped.
func (a *Adjacency[ID]) Set(id ID, entities [Slots]ecs.Entity) {
	first := int32(id) * Slots
	a.nodes = Lengthened(a.nodes, int(first)+Slots)
	for slot, e := range entities {
		if at := first + int32(slot); a.nodes[at].entity != e {
			a.unlink(at)
			a.link(at, e)
		}
	}
}

// Clear makes a record name no entity.
func (a *Adjacency[ID]) Clear(id ID) { a.Set(id, [Slots]ecs.Entity{}) }

// Of yields the records that name e, the latest first, once for each slot that does.
func (a *Adjacency[ID]) Of(e ecs.Entity) iter.Seq2[ID, int] {
	return func(yield func(ID, int) bool) {
		if e.Index() >= len(a.heads) {
			return
		}
		for at := a.heads[e.Index()]; at != 0; at = a.nodes[at].next {
			if a.nodes[at].entity == e && !yield(ID(at/Slots), int(at%Slots)) {
				return
			}
		}
	}
}

// Has reports whether any record names e.
func (a *Adjacency[ID]) Has(e ecs.Entity) bool {
	for range a.Of(e) {
		return true
	}
	return false
}

func (a *Adjacency[ID]) link(at int32, e ecs.Entity) {
	if e.IsZero() {
		return
	}
	a.heads = Lengthened(a.heads, e.Index()+1)
	next := a.heads[e.Index()]
	a.nodes[at], a.heads[e.Index()] = node{entity: e, next: next}, at
	if next != 0 {
		a.nodes[next].previous = at
	}
}

func (a *Adjacency[ID]) unlink(at int32) {
	n := a.nodes[at]
	if n.entity.IsZero() {
		return
	}
	if n.previous == 0 {
		a.heads[n.entity.Index()] = n.next
	} else {
		a.nodes[n.previous].next = n.next
	}
	if n.next != 0 {
		a.nodes[n.next].previous = n.previous
	}
	a.nodes[at] = node{}
}
