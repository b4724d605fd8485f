package dense

import "github.com/tandem2d/tandem/internal/history"

// Records tells a history what it cannot know of a pool's records. The zero Records will do
// for those that assignment copies, and that are found by id alone.
type Records[ID ~uint32, T any] struct {
	// Copy stands in for assignment. It must not share a slice that is written in place.
	Copy func(to, from *T)
	// Restoring is told of a record that is about to go back, so as to keep an index right.
	Restoring func(id ID, now, then *T)
}

// savedRow is an id as it was.
type savedRow[T any] struct {
	record T
	at     *T // so that pointers to it are good again, even if Trim has let it go
	taken  bool
}

// NewHistory returns the owner of the pool's past.
func (p *Pool[ID, T]) NewHistory(depth int, records Records[ID, T]) history.Owner {
	p.records, p.past = records, newUndoLog(depth, p.put, func() { p.past = nil })
	return history.Owners{p.past, history.List(depth, &p.retired), history.Value(depth, &p.count)}
}

// NewHistory returns the owner of the table's past.
func (t *Table[ID, T]) NewHistory(depth int, records Records[ID, T]) history.Owner {
	return history.Owners{t.Pool.NewHistory(depth, records), t.slots.NewHistory(depth)}
}

// keep comes before a write of a record, or a change of whether its id is taken.
func (p *Pool[ID, T]) keep(id uint32, taken bool) {
	if record := p.rows.Get(id); record != nil {
		if saved := p.past.keep(id); saved != nil {
			saved.at, saved.taken = record, taken
			p.copy(&saved.record, record)
		}
	}
}

func (p *Pool[ID, T]) put(id uint32, saved *savedRow[T]) {
	if p.records.Restoring != nil {
		p.records.Restoring(ID(id), p.Peek(ID(id)), &saved.record)
	}
	*p.rows.Make(id) = saved.at
	p.copy(saved.at, &saved.record)
	switch taken := p.ids.Has(id); {
	case saved.taken && !taken:
		p.ids.Put(id)
	case taken && !saved.taken:
		p.ids.Free(id)
	}
}

func (p *Pool[ID, T]) copy(to, from *T) {
	if p.records.Copy != nil {
		p.records.Copy(to, from)
	} else {
		*to = *from
	}
}
