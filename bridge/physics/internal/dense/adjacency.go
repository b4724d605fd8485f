package dense

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
)

// Slots is how many entities a record of an [Adjacency] can name.
const Slots = 4

// Adjacency finds the records that name an entity, as a joint names its bodies. It keeps
// a doubly linked list for each entity index, so a record leaves a long one in constant time.
type Adjacency[ID ~uint32] struct {
	heads Array[uint32] // by entity index; a dead entity shares its list with its successors
	nodes Array[node]   // Slots for each id, so that node 0 is never in use
}

type node struct {
	entity         ecs.Entity
	previous, next uint32
}

// Set replaces the entities that a record names. Zero ones are skipped.
func (a *Adjacency[ID]) Set(id ID, entities [Slots]ecs.Entity) {
	first := uint32(id) * Slots
	for slot, e := range entities {
		if at := first + uint32(slot); a.nodes.Get(at).entity != e {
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
		for at := a.heads.Get(uint32(e.Index())); at != 0; at = a.nodes.Get(at).next {
			if a.nodes.Get(at).entity == e && !yield(ID(at/Slots), int(at%Slots)) {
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

// Trim gives back memory that has gone unused. Call it once a step.
func (a *Adjacency[ID]) Trim() {
	a.heads.Trim()
	a.nodes.Trim()
}

// NewHistory returns the owner of the lists' past, their order included.
func (a *Adjacency[ID]) NewHistory(depth int) history.Owner {
	return history.Owners{a.heads.NewHistory(depth), a.nodes.NewHistory(depth)}
}

func (a *Adjacency[ID]) link(at uint32, e ecs.Entity) {
	if e.IsZero() {
		return
	}
	head := a.heads.At(uint32(e.Index()))
	next := *head
	*a.nodes.At(at), *head = node{entity: e, next: next}, at
	if next != 0 {
		a.nodes.At(next).previous = at
	}
}

func (a *Adjacency[ID]) unlink(at uint32) {
	n := a.nodes.Get(at)
	if n.entity.IsZero() {
		return
	}
	if n.previous == 0 {
		*a.heads.At(uint32(n.entity.Index())) = n.next
	} else {
		a.nodes.At(n.previous).next = n.next
	}
	if n.next != 0 {
		a.nodes.At(n.next).previous = n.previous
	}
	*a.nodes.At(at) = node{}
}
