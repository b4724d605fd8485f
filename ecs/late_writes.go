package ecs

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// recentPointers is how many of the latest pointers are watched. They have no stated
// lifetime, unlike a slice, and watching all would make a loop over them quadratic.
const recentPointers = 32

// lookBack is how many of the latest slices or pointers a new one is compared with, since a
// loop asks for the same few again and again.
const lookBack = 8

// lateWrites is a [plumbing.LateWrites]. It hears of every slice and pointer as a muted
// reader, and copies what they hold only when it is drained.
type lateWrites struct {
	world   *World
	readers []*Changes

	slices   []exposed // handed out in the loops that are running, or since the last drain
	pointers [recentPointers]exposed
	oldest   uint     // of the pointers
	written  []Entity // found in what is no longer watched
	round    uint64   // of deliveries, when PhaseEnded was last called
}

// exposed is a run of rows that the game may still write to.
type exposed struct {
	entities []Entity // in their table
	rows     []byte   // in their column

	copied       bool
	entitiesThen []Entity
	rowsThen     []byte
}

func newLateWrites(w *World, components []reflect.Type, queries []Scope) *lateWrites {
	l := &lateWrites{world: w}
	var watched mask
	for _, component := range components {
		watched.add(w.Type(component))
	}
	for _, q := range queries {
		reader := q.(*Query).newReader(watched)
		reader.muted, reader.writeObserver = true, l
		l.readers = append(l.readers, reader)
	}
	return l
}

func (l *lateWrites) marked(t *table, c *column, lo, hi int) {
	if l.world.concurrent { // nothing can be drained before parallel code has finished writing
		return
	}
	rows := unsafe.Slice((*byte)(c.at(lo)), (hi-lo)*int(c.size))
	var x *exposed
	if hi-lo == 1 {
		x = l.placeOfPointer(rows)
		l.compare(x)
	} else if x = l.newSlice(rows); x == nil {
		return
	}
	x.entities, x.rows, x.copied = t.entities[lo:hi], rows, false
}

// placeOfPointer returns the place that a pointer has just been given, or else the oldest.
func (l *lateWrites) placeOfPointer(row []byte) *exposed {
	for back := range uint(lookBack) {
		if x := &l.pointers[(l.oldest-1-back)%recentPointers]; unsafe.SliceData(x.rows) == &row[0] {
			return x
		}
	}
	l.oldest++
	return &l.pointers[(l.oldest-1)%recentPointers]
}

// newSlice returns a place for a slice, or nil if it has just been given one.
func (l *lateWrites) newSlice(rows []byte) *exposed {
	if !l.world.slicesOut.Load() { // the loops that took the others have ended
		l.dropSlices()
		l.world.slicesOut.Store(true)
	}
	n := len(l.slices)
	for i := max(n-lookBack, 0); i < n; i++ {
		if known := l.slices[i].rows; len(known) == len(rows) && &known[0] == &rows[0] {
			return nil
		}
	}
	l.slices = slices.Grow(l.slices, 1)[:n+1] // keeps the memory of its last copy
	return &l.slices[n]
}

func (l *lateWrites) dropSlices() {
	for i := range l.slices {
		x := &l.slices[i]
		l.compare(x)
		x.entities, x.rows, x.copied = nil, nil, false
	}
	l.slices = l.slices[:0]
}

// compare notes the rows that differ from their copy, and renews that.
func (l *lateWrites) compare(x *exposed) {
	const block = 64 // rows; comparing many at once is far faster
	if !x.copied {
		return
	}
	count := len(x.entitiesThen)
	size := len(x.rows) / count
	same := func(lo, hi int) bool { return bytes.Equal(x.rows[lo*size:hi*size], x.rowsThen[lo*size:hi*size]) }
	for lo := 0; lo < count; lo += block {
		if hi := min(lo+block, count); !same(lo, hi) {
			for row := lo; row < hi; row++ {
				if !same(row, row+1) {
					l.written = append(l.written, x.entitiesThen[row])
				}
			}
			copy(x.rowsThen[lo*size:], x.rows[lo*size:hi*size])
		}
	}
}

func (l *lateWrites) Drain(entities []Entity) []Entity {
	if !l.world.slicesOut.Load() || !l.world.deferring() {
		l.dropSlices()
	}
	for _, runs := range [...][]exposed{l.slices, l.pointers[:]} {
		for i := range runs {
			if x := &runs[i]; x.copied {
				l.compare(x)
			} else if x.rows != nil {
				x.entitiesThen, x.rowsThen, x.copied = append(x.entitiesThen[:0], x.entities...), append(x.rowsThen[:0], x.rows...), true
			}
		}
	}
	entities, l.written = append(entities, l.written...), l.written[:0]
	return entities
}

func (l *lateWrites) PhaseEnded() bool {
	last := l.round
	l.round = l.world.events.round
	return l.round != last
}

func (l *lateWrites) Close() {
	for _, reader := range l.readers {
		reader.Close()
	}
}
