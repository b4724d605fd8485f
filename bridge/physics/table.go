package physics

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// pool holds records under small, dense ids, of which zero is never one. A retired
// id keeps its record until recycle, so what a backend says of it can still be read.
type pool[ID ~uint32, T any] struct {
	rows          []T
	free, retired []ID
	count         int
}

// add returns an id and its record, which holds whatever it last did. Pointers to
// other records are no longer valid.
func (p *pool[ID, T]) add() (ID, *T) {
	p.count++
	if last := len(p.free) - 1; last >= 0 {
		id := p.free[last]
		p.free = p.free[:last]
		return id, &p.rows[id]
	}
	id := max(len(p.rows), 1)
	p.rows = lengthened(p.rows, id+1)
	return ID(id), &p.rows[id]
}

// reserve makes room for n more records.
func (p *pool[ID, T]) reserve(n int) {
	if n > len(p.free) {
		p.rows = slices.Grow(p.rows, n-len(p.free)+1) // one more for the unused row 0
	}
}

func (p *pool[ID, T]) retire(id ID) {
	p.count--
	p.retired = append(p.retired, id)
}

func (p *pool[ID, T]) recycle() {
	p.free, p.retired = append(p.free, p.retired...), p.retired[:0]
}

// table is a pool with at most one record for each entity.
type table[ID ~uint32, T any] struct {
	pool[ID, T]
	slots []slot[ID] // by entity index
}

type slot[ID ~uint32] struct {
	serial uint64
	id     ID
}

// of returns e's record, or nil.
func (t *table[ID, T]) of(e ecs.Entity) *T {
	if i := e.Index(); i < len(t.slots) && t.slots[i].serial == e.Serial() && t.slots[i].id != 0 {
		return &t.rows[t.slots[i].id]
	}
	return nil
}

// insert is add for e. The entity that had its index before must have been removed.
func (t *table[ID, T]) insert(e ecs.Entity) (ID, *T) {
	id, record := t.add()
	t.slots = lengthened(t.slots, e.Index()+1)
	t.slots[e.Index()] = slot[ID]{e.Serial(), id}
	return id, record
}

func (t *table[ID, T]) remove(e ecs.Entity) {
	t.retire(t.slots[e.Index()].id)
	t.slots[e.Index()] = slot[ID]{}
}

// doublingLimit is the length from which a slice grows as append has it, by a
// quarter. Doubling a million records would leave hundreds of megabytes unused.
const doublingLimit = 1 << 14

// lengthened returns s with zeros added up to length n. It must never have been longer.
func lengthened[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n > cap(s) {
		s = slices.Grow(s, max(n-len(s), min(len(s), doublingLimit)))
	}
	return s[:n]
}
