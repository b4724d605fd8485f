// Package undo lists old values, which their owner notes before it overwrites them.
//
// Unlike a history.Log it needs no ids and no copy of what never changes, and it copies a value once.
package undo

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
)

// List is what has been overwritten since one save, oldest first. The keys lie apart
// from the values, so that a search for a few of them reads little memory. Only the keys
// are wiped, so what must not be kept alive belongs in them.
type List[K, V any] struct {
	keys   []K
	values []V
	lean   int // uses in a row that needed little of its memory
}

// Any is a list of any kind.
type Any interface {
	Size() history.Counts
	Clear()
}

// Add returns the place for a key's old value, which may hold a stale one whose slices can be reused.
func (l *List[K, V]) Add(key K) *V {
	l.keys = append(l.keys, key)
	l.values = slices.Grow(l.values, 1)[:len(l.keys)]
	return &l.values[len(l.keys)-1]
}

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

// Clear empties the list. It keeps its memory, unless that has long been far too much.
func (l *List[K, V]) Clear() {
	const patience = 16
	if l.lean++; cap(l.keys) <= 1000+8*len(l.keys) {
		l.lean = 0
	}
	if l.lean > patience {
		*l = List[K, V]{}
	}
	clear(l.keys)
	l.keys, l.values = l.keys[:0], l.values[:0]
}
