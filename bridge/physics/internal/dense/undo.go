package dense

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// undo is the past of records that have small ids, and whose container hands out the access
// to write them. So a record is copied once, just before its first write since the newest
// state. Unlike a [history.Log], it needs no copy of those that never change.
type undo[T any] struct {
	spans history.Ring[span[T]] // by state
	open  *span[T]              // the newest, or nil before the first save
	kept  storage.Bits          // the ids in that
	put   func(id uint32, then *T)
	close func()

	demand storage.Gauge
}

// span is the records that were written between a state and the next, as they were in the first.
type span[T any] struct {
	ids     []uint32
	records []T
}

func newUndo[T any](depth int, put func(id uint32, then *T), closed func()) *undo[T] {
	return &undo[T]{spans: history.NewRing[span[T]](depth), put: put, close: closed}
}

// keep returns where to copy a record that is about to be written, or nil if there is no need.
// The place may hold a dropped record, whose slices can be reused.
func (u *undo[T]) keep(id uint32) *T {
	if u.open == nil || !u.kept.Put(int(id), true) {
		return nil
	}
	s := u.open
	n := len(s.ids)
	s.ids, s.records = append(s.ids, id), slices.Grow(s.records, 1)[:n+1]
	return &s.records[n]
}

// Save implements [history.Owner].
func (u *undo[T]) Save() history.Counts {
	copied := 0
	if u.open != nil {
		copied = u.unmark(u.open)
	}
	u.begin(u.spans.Push())
	if u.demand.Note(copied); u.demand.Ebbed() {
		for back := range u.spans.Len() {
			storage.Shed(&u.spans.At(back).ids)
			storage.Shed(&u.spans.At(back).records)
		}
	}
	return u.counts(copied, copied)
}

// Restore implements [history.Owner]. It starts at the oldest span, so as to put each record back once.
func (u *undo[T]) Restore(back int) history.Counts {
	u.unmark(u.open)
	visited, copied := 0, 0
	for at := back; at >= 0; at-- {
		s := u.spans.At(at)
		for i, id := range s.ids {
			if u.kept.Put(int(id), true) {
				u.put(id, &s.records[i])
				copied++
			}
		}
	}
	for at := range back + 1 {
		visited += u.unmark(u.spans.At(at))
	}
	u.begin(u.spans.Pop(back))
	return u.counts(visited, copied)
}

// Close implements [history.Owner].
func (u *undo[T]) Close() { u.close() }

func (u *undo[T]) unmark(s *span[T]) int {
	for _, id := range s.ids {
		u.kept[id/64] = 0
	}
	return len(s.ids)
}

func (u *undo[T]) counts(visited, copied int) history.Counts {
	return history.Counts{Visited: visited, Copied: copied, Bytes: copied * int(unsafe.Sizeof(*new(T)))}
}

func (u *undo[T]) begin(s *span[T]) { u.open, s.ids, s.records = s, s.ids[:0], s.records[:0] }
