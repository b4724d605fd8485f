package dense

import (
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// Array is an endless array of zeros that can keep a history.
type Array[T comparable] struct {
	elements storage.Array[T]
	past     *undoLog[T]
}

// Get returns an element.
func (a *Array[T]) Get(i uint32) T { return a.elements.Get(i) }

// At returns an element for writing.
func (a *Array[T]) At(i uint32) *T {
	element := a.elements.Make(i)
	if a.past != nil {
		if then := a.past.keep(i); then != nil {
			*then = *element
		}
	}
	return element
}

// Trim gives back memory that has gone unused. Call it once a step.
func (a *Array[T]) Trim() { a.elements.Trim() }

// NewHistory returns the owner of the array's past.
func (a *Array[T]) NewHistory(depth int) history.Owner {
	a.past = newUndoLog(depth, func(i uint32, then *T) { *a.elements.Make(i) = *then }, func() { a.past = nil })
	return a.past
}
