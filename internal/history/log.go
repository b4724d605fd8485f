package history

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

const pageLen = 256

// Log keeps the past of records that have small ids, at the cost of those that change. It
// holds a copy of each record as of the newest state, and for each state the copies that it
// replaced. A record that does not exist is the zero T.
type Log[T any] struct {
	saved    []*[pageLen]slot[T]
	dirty    []uint32
	replaced Ring[[]entry[T]]
	demand   storage.Gauge // of records a save
}

type slot[T any] struct {
	record T
	dirty  bool
}

type entry[T any] struct {
	record T
	id     uint32
}

// NewLog returns a log for at most depth states. Mark every record before the first Save.
func NewLog[T any](depth int) *Log[T] { return &Log[T]{replaced: NewRing[[]entry[T]](depth)} }

// Mark notes that a record may have been changed, made or removed. A nil log ignores it.
func (l *Log[T]) Mark(id uint32) {
	if l != nil {
		l.mark(id)
	}
}

func (l *Log[T]) mark(id uint32) {
	if s := l.slot(id); !s.dirty {
		s.dirty, l.dirty = true, append(l.dirty, id)
	}
}

func (l *Log[T]) slot(id uint32) *slot[T] {
	for int(id/pageLen) >= len(l.saved) {
		l.saved = append(l.saved, new([pageLen]slot[T]))
	}
	return &l.saved[id/pageLen][id%pageLen]
}

// Saved returns a record as of the newest state.
func (l *Log[T]) Saved(id uint32) *T { return &l.slot(id).record }

// Save pushes a state. For each marked record, read overwrites a T that may hold a dropped
// record, whose slices it can reuse.
func (l *Log[T]) Save(read func(id uint32, into *T)) Counts {
	replaced, ebbed := pushList(&l.replaced, &l.demand, len(l.dirty))
	if ebbed {
		storage.Shed(&l.dirty)
	}
	if l.replaced.Len() == 1 { // there is no earlier state to go back to
		for _, id := range l.dirty {
			read(id, l.Saved(id))
		}
		return l.clean()
	}
	*replaced = slices.Grow((*replaced)[:0], len(l.dirty))[:len(l.dirty)]
	for i, id := range l.dirty {
		old, saved := &(*replaced)[i], l.Saved(id)
		old.id, old.record, *saved = id, *saved, old.record
		read(id, saved)
	}
	return l.clean()
}

// Rewind drops so many states, and returns the ids of the records that may differ from the one
// that is then newest. The caller makes them as Saved gives them, and then calls Restored.
func (l *Log[T]) Rewind(back int) []uint32 {
	for range back {
		replaced := *l.replaced.At(0)
		for i := range replaced {
			old := &replaced[i]
			saved := l.Saved(old.id)
			old.record, *saved = *saved, old.record
			l.mark(old.id)
		}
		l.replaced.Pop(1)
	}
	return l.dirty
}

// Restored ends a Rewind, and forgets the marks.
func (l *Log[T]) Restored() Counts { return l.clean() }

func (l *Log[T]) clean() Counts {
	n := len(l.dirty)
	for _, id := range l.dirty {
		l.slot(id).dirty = false
	}
	l.dirty = l.dirty[:0]
	return Counts{Visited: n, Copied: n, Bytes: n * int(unsafe.Sizeof(*new(T)))}
}
