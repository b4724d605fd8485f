// Package undo lists old values, which their owner notes before it overwrites them.
//
// Unlike a history.Log it needs no copy of what never changes, and it copies a value once.
package undo

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// List is what has been overwritten since one save, oldest first. The keys lie apart
// from the values, so that a search for a few of them reads little memory. Only the keys
// are wiped, so what must not be kept alive belongs in them.
type List[K, V any] struct {
	keys   []K
	values []V
	ebbs   int // of its Demand, when it was last cleared
}

// Any is a list of any kind.
type Any interface {
	Size() history.Counts
	Clear(*Demand)
}

// Demand tells the lists of one history when they have long been too large. Each finds out when
// it is next cleared, since at any one time some are in use, and some belong to dropped states.
type Demand struct {
	gauge storage.Gauge
	ebbs  int
}

// Note records the entries that one state needed. Call it once for each save.
func (d *Demand) Note(entries int) {
	if d.gauge.Note(entries); d.gauge.Ebbed() {
		d.ebbs++
	}
}

// Add returns the place for a key's old value, which may hold a stale one whose slices can be reused.
func (l *List[K, V]) Add(key K) *V {
	l.keys = append(l.keys, key)
	l.values = slices.Grow(l.values, 1)[:len(l.keys)]
	return &l.values[len(l.keys)-1]
}

// Keys returns the keys, oldest first.
func (l *List[K, V]) Keys() []K { return l.keys }

// Backward yields the entries, newest first.
func (l *List[K, V]) Backward(yield func(K, *V) bool) {
	for i, key := range slices.Backward(l.keys) {
		if !yield(key, &l.values[i]) {
			return
		}
	}
}

// Size counts the entries.
func (l *List[K, V]) Size() history.Counts {
	return history.Counts{Copied: len(l.keys), Bytes: len(l.keys) * int(unsafe.Sizeof(*new(K))+unsafe.Sizeof(*new(V)))}
}

// Clear empties the list. It keeps its memory, unless the demand has ebbed since the last Clear.
func (l *List[K, V]) Clear(demand *Demand) {
	clear(l.keys)
	l.keys, l.values = l.keys[:0], l.values[:0]
	if l.ebbs != demand.ebbs {
		l.ebbs = demand.ebbs
		storage.Shed(&l.keys)
		storage.Shed(&l.values)
	}
}
