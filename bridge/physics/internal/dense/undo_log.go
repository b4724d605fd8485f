package dense

import (
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// undoLog is the past of records that have small ids, and whose container hands out the access
// to write them. So a record is copied once, just before its first write since the newest state.
type undoLog[T any] struct {
	states history.Ring[undo.List[uint32, T]] // the records written between each and the next, as they were in it
	newest *undo.List[uint32, T]              // nil before the first save
	kept   storage.Bits                       // the ids in that
	demand undo.Demand
	put    func(id uint32, then *T)
	close  func()
}

func newUndoLog[T any](depth int, put func(id uint32, then *T), closed func()) *undoLog[T] {
	return &undoLog[T]{states: history.NewRing[undo.List[uint32, T]](depth), put: put, close: closed}
}

// keep returns where to copy a record that is about to be written, or nil if there is no need.
// The place may hold a dropped record, whose slices can be reused.
func (u *undoLog[T]) keep(id uint32) *T {
	if u.newest == nil || !u.kept.Put(int(id), true) {
		return nil
	}
	return u.newest.Add(id)
}

// Save implements [history.Owner].
func (u *undoLog[T]) Save() history.Counts {
	copied := 0
	if u.newest != nil {
		copied = u.unmark(u.newest)
	}
	u.demand.Note(copied)
	u.begin(u.states.Push())
	return u.counts(copied, copied)
}

// Restore implements [history.Owner]. It starts at the oldest state, so as to put each record back once.
func (u *undoLog[T]) Restore(back int) history.Counts {
	u.unmark(u.newest)
	visited, copied := 0, 0
	for at := back; at >= 0; at-- {
		for id, record := range u.states.At(at).Backward {
			if u.kept.Put(int(id), true) {
				u.put(id, record)
				copied++
			}
		}
	}
	for at := range back + 1 {
		visited += u.unmark(u.states.At(at))
	}
	u.begin(u.states.Pop(back))
	return u.counts(visited, copied)
}

// Close implements [history.Owner].
func (u *undoLog[T]) Close() { u.close() }

func (u *undoLog[T]) unmark(state *undo.List[uint32, T]) int {
	for _, id := range state.Keys() {
		u.kept[id/64] = 0
	}
	return len(state.Keys())
}

func (u *undoLog[T]) counts(visited, copied int) history.Counts {
	return history.Counts{Visited: visited, Copied: copied, Bytes: copied * int(unsafe.Sizeof(*new(T)))}
}

func (u *undoLog[T]) begin(state *undo.List[uint32, T]) {
	state.Clear(&u.demand)
	u.newest = state
}
