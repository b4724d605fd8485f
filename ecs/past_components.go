package ecs

import (
	"reflect"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
)

// componentLog keeps the past of one type's components, by entity index.
type componentLog interface {
	// reader returns the one by which the log hears of changes.
	reader() *Changes
	save() history.Counts
	// rewind drops so many states, and writes and marks the components that differ from the
	// newest, in the rows that they have now. What it leaves in one that is to go is meaningless.
	rewind(back int) history.Counts
	// fill writes an entity's component as of the newest state.
	fill(index uint32, to unsafe.Pointer)
}

// newComponentLog returns a log in whose first so many states no entity has the type.
func newComponentLog(t *Type, depth, states int) componentLog {
	switch compiled := deep.Of(t.reflected); {
	case t.size == 0:
		return nil
	case compiled.Flat():
		l := &flatLog{typ: t, changes: t.everywhere().Changes(), replaced: history.NewRing[replacedValues](depth)}
		for range states {
			l.replaced.Push()
		}
		return l
	default:
		l := &deepLog{t, compiled, t.everywhere().Changes(), history.NewLog[deep.Copy](depth), reflect.New(t.reflected).UnsafePointer()}
		for range states {
			l.copies.Save(nil)
		}
		return l
	}
}

// ofIndex is find for whichever entity has an index.
func (t *Type) ofIndex(index uint32) (*column, record) {
	r := t.world.records.Get(index)
	if r.serial == 0 {
		return nil, r
	}
	return t.columnIn(r.table), r
}

// deepLog is the log of a type that leads to memory which can change.
type deepLog struct {
	typ      *Type
	compiled *deep.Type
	changes  *Changes
	copies   *history.Log[deep.Copy]
	zero     unsafe.Pointer
}

func (l *deepLog) reader() *Changes { return l.changes }

func (l *deepLog) markChanged() {
	for _, batch := range l.changes.Drain() {
		for _, e := range batch.Entities() {
			l.copies.Mark(e.index)
		}
	}
	l.changes.yielded = false // it is no reader that a profile should list
}

func (l *deepLog) save() history.Counts {
	l.markChanged()
	bytes := 0
	counts := l.copies.Save(func(index uint32, into *deep.Copy) {
		value := l.zero
		if c, r := l.typ.ofIndex(index); c != nil {
			value = c.at(int(r.row))
		}
		l.typ.world.walker.Save(into, l.compiled, value)
		bytes += into.Bytes()
	})
	counts.Bytes = bytes
	return counts
}

func (l *deepLog) rewind(back int) (counts history.Counts) {
	l.markChanged()
	for _, index := range l.copies.Rewind(back) {
		c, r := l.typ.ofIndex(index)
		if saved := l.copies.Saved(index); c != nil && !saved.Equal(c.at(int(r.row))) {
			c.touch(int(r.row))
			saved.Restore(c.at(int(r.row)))
			counts.Add(copied(1, uintptr(saved.Bytes())))
		}
	}
	counts.Visited = l.copies.Restored().Visited
	return counts
}

func (l *deepLog) fill(index uint32, to unsafe.Pointer) { l.copies.Saved(index).Restore(to) }
