// Package dense holds the bridge's containers, which find records by small ids and entity indices.
package dense

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// Pool holds records under small, dense ids, of which zero is never one. A retired
// id keeps its record until Recycle, so what a backend says of it can still be read.
type Pool[ID ~uint32, T any] struct {
	// Rows holds the records by id, with stale ones under the ids that are not in use.
	Rows          []T
	free, retired []ID
	count         int
}

// Add returns an id and its record, which holds whatever it last did. Pointers to
// other records are no longer valid.
func (p *Pool[ID, T]) Add() (ID, *T) {
	p.count++
	if last := len(p.free) - 1; last >= 0 {
		id := p.free[last]
		p.free = p.free[:last]
		return id, &p.Rows[id]
	}
	id := max(len(p.Rows), 1)
	p.Rows = Lengthened(p.Rows, id+1)
	return ID(id), &p.Rows[id]
}

// Reserve makes room for n more records.
func (p *Pool[ID, T]) Reserve(n int) {
	if n > len(p.free) {
		p.Rows = slices.Grow(p.Rows, n-len(p.free)+1) // one more for the unused row 0
	}
}

// Len returns the number of ids in use.
func (p *Pool[ID, T]) Len() int { return p.count }

// Retire ends the use of an id.
func (p *Pool[ID, T]) Retire(id ID) {
	p.count--
	p.retired = append(p.retired, id)
}

// Recycle frees the retired ids.
func (p *Pool[ID, T]) Recycle() {
	p.free, p.retired = append(p.free, p.retired...), p.retired[:0]
}

// Table is a Pool with at most one record for each entity.
type Table[ID ~uint32, T any] struct {
	Pool[ID, T]
	slots []slot[ID] // by entity index
}

type slot[ID ~uint32] struct {
	serial uint64
	id     ID
}

// IDOf returns the id of e's record, or zero.
func (t *Table[ID, T]) IDOf(e ecs.Entity) ID {
	if i := e.Index(); i < len(t.slots) && t.slots[i].serial == e.Serial() {
		return t.slots[i].id
	}
	return 0
}

// Of returns e's record, or nil.
func (t *Table[ID, T]) Of(e ecs.Entity) *T {
	if id := t.IDOf(e); id != 0 {
		return &t.Rows[id]
	}
	return nil
}

// Insert is Add for e. The entity that had its index before must have been removed.
func (t *Table[ID, T]) Insert(e ecs.Entity) (ID, *T) {
	id, record := t.Add()
	t.slots = Lengthened(t.slots, e.Index()+1)
	t.slots[e.Index()] = slot[ID]{e.Serial(), id}
	return id, record
}

// Remove retires the record that e has.
func (t *Table[ID, T]) Remove(e ecs.Entity) {
	t.Retire(t.slots[e.Index()].id)
	t.slots[e.Index()] = slot[ID]{}
}

// doublingLimit is the length from which a slice grows as append has it, by a
// quarter. Doubling a million records would leave hundreds of megabytes unused.
const doublingLimit = 1 << 14

// Lengthened returns s with zeros added up to length n. It must never have been longer.
func Lengthened[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n > cap(s) {
		s = slices.Grow(s, max(n-len(s), min(len(s), doublingLimit)))
	}
	return s[:n]
}
