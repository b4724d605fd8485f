// Package dense holds the bridge's containers, which find records by small ids and entity indices.
//
// They can keep a history. As in the ECS, a record is marked when write access to it is handed out,
// which the plain accessors do, so no write can forget to. Code that only reads may peek instead,
// and code that runs in parallel must. A pointer is good for writing until the next save.
package dense

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/storage"
)

// Pool holds records under small, dense ids, of which zero is never one. A retired
// id keeps its record until Recycle, so what a backend says of it can still be read.
//
// Records are large and their ids cannot change, so each is an object of its own:
// none ever moves, and one that lives on keeps no others in memory.
type Pool[ID ~uint32, T any] struct {
	rows    storage.Array[*T] // with stale records under some of the free ids
	ids     storage.IDs
	retired []ID
	count   int
	blank   T

	demand  storage.Gauge
	unswept uint32 // the ids below this may have stale records that Trim is to free

	past    *undoLog[savedRow[T]]
	records Records[ID, T]
}

// At returns the record of an id. For one that is not in use it is stale or blank.
func (p *Pool[ID, T]) At(id ID) *T {
	if p.past != nil {
		p.keep(uint32(id), p.ids.Has(uint32(id)))
	}
	return p.Peek(id)
}

// Peek is At for reading.
func (p *Pool[ID, T]) Peek(id ID) *T {
	if record := p.rows.Get(uint32(id)); record != nil {
		return record
	}
	return &p.blank
}

// End returns a number above every id that is in use or retired.
func (p *Pool[ID, T]) End() ID { return ID(p.ids.End()) }

// All yields the ids that are in use or retired, with their records.
func (p *Pool[ID, T]) All() iter.Seq2[ID, *T] {
	return func(yield func(ID, *T) bool) {
		for id := range p.PeekAll() {
			if !yield(id, p.At(id)) {
				return
			}
		}
	}
}

// PeekAll is All for reading.
func (p *Pool[ID, T]) PeekAll() iter.Seq2[ID, *T] {
	return func(yield func(ID, *T) bool) {
		for id, end := ID(1), p.End(); id < end; id++ {
			if p.ids.Has(uint32(id)) && !yield(id, p.Peek(id)) {
				return
			}
		}
	}
}

// Add returns an id and its record, which holds whatever it last did.
func (p *Pool[ID, T]) Add() (ID, *T) {
	if p.ids.Len() == 0 {
		p.ids.Take() // zero
	}
	id := p.ids.Take()
	record := p.rows.Make(id)
	if *record == nil {
		*record = new(T)
	}
	if p.past != nil {
		p.keep(id, false)
	}
	p.count++
	return ID(id), *record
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
	p.demand.Note(p.ids.Len())
	for _, id := range p.retired {
		if p.past != nil {
			p.keep(uint32(id), true)
		}
		p.ids.Free(uint32(id))
	}
	p.retired = p.retired[:0]
}

// Trim gives back the records of a population that is long gone, and reports when it
// starts to. Call it once a step.
func (p *Pool[ID, T]) Trim() (ebbed bool) {
	const sweptAtOnce = 8192
	p.demand.Note(p.ids.Len())
	if ebbed = p.demand.Ebbed(); ebbed {
		p.unswept = uint32(len(p.rows.Pages) * storage.PageLen)
		storage.Shed(&p.retired)
	}
	for range min(p.unswept, sweptAtOnce) {
		p.unswept--
		if record := p.rows.At(p.unswept); record != nil && !p.ids.Has(p.unswept) {
			*record = nil
		}
	}
	p.rows.Trim()
	return ebbed
}

// Table is a Pool with at most one record for each entity.
type Table[ID ~uint32, T any] struct {
	Pool[ID, T]
	slots Array[slot[ID]] // by entity index
}

type slot[ID ~uint32] struct {
	serial uint64
	id     ID
}

// IDOf returns the id of e's record, or zero.
func (t *Table[ID, T]) IDOf(e ecs.Entity) ID {
	if s := t.slots.Get(uint32(e.Index())); s.serial == e.Serial() {
		return s.id
	}
	return 0
}

// Of returns e's record, or nil.
func (t *Table[ID, T]) Of(e ecs.Entity) *T {
	if id := t.IDOf(e); id != 0 {
		return t.At(id)
	}
	return nil
}

// PeekOf is Of for reading.
func (t *Table[ID, T]) PeekOf(e ecs.Entity) *T {
	if id := t.IDOf(e); id != 0 {
		return t.Peek(id)
	}
	return nil
}

// Insert is Add for e. The entity that had its index before must have been removed.
func (t *Table[ID, T]) Insert(e ecs.Entity) (ID, *T) {
	id, record := t.Add()
	*t.slots.At(uint32(e.Index())) = slot[ID]{e.Serial(), id}
	return id, record
}

// Remove retires the record that e has.
func (t *Table[ID, T]) Remove(e ecs.Entity) {
	s := t.slots.At(uint32(e.Index()))
	t.Retire(s.id)
	*s = slot[ID]{}
}

// Trim is [Pool.Trim].
func (t *Table[ID, T]) Trim() (ebbed bool) {
	t.slots.Trim()
	return t.Pool.Trim()
}
