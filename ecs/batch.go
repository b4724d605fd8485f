package ecs

import "iter"

// Batch is a run of entities whose components lie side by side. It and the
// slices taken from it are valid until the loop that yielded it ends.
type Batch struct {
	table  *table
	lo, hi int
}

// Len returns the number of entities in b.
func (b Batch) Len() int { return b.hi - b.lo }

// Entities returns b's entities, in the order of its columns. Do not change the slice.
func (b Batch) Entities() []Entity { return b.table.entities[b.lo:b.hi:b.hi] }

// Slice returns the part of b from row i up to but not including row j.
func (b Batch) Slice(i, j int) Batch {
	_ = b.Entities()[i:j]
	return Batch{b.table, b.lo + i, b.lo + j}
}

// BatchesOf yields the live ones of the entities in their order, those that lie in
// adjacent rows together. It is the fast way to write many results back, since a
// batch is found and marked once. As in [Query.Batches], structural changes wait
// until the loop ends.
func (w *World) BatchesOf(entities []Entity) iter.Seq[Batch] {
	return func(yield func(Batch) bool) { w.eachRun(entities, yield) }
}

func (w *World) eachRun(entities []Entity, yield func(Batch) bool) {
	w.beginDefer()
	defer w.endDefer()
	for len(entities) > 0 {
		n := 1
		if r := w.live(entities[0]); r != nil {
			t, first := w.tables[r.table], int(r.row)
			stored := t.entities[first:]
			for n < min(len(entities), len(stored)) && stored[n] == entities[n] && (t.flagged == 0 || !w.dying(stored[n].index)) {
				n++
			}
			if !yield(Batch{t, first, first + n}) {
				return
			}
		}
		entities = entities[n:]
	}
}
