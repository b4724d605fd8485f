package history

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// Ring keeps one T for each state, for what is small enough to copy whole. It
// hands out the Ts of dropped states again, so that their slices can be reused.
type Ring[T any] struct {
	states      []T
	oldest, len int
}

// NewRing returns an empty ring for at most depth states.
func NewRing[T any](depth int) Ring[T] { return Ring[T]{states: make([]T, depth)} }

// Len returns the number of states.
func (r *Ring[T]) Len() int { return r.len }

// Push adds a state for the caller to overwrite.
func (r *Ring[T]) Push() *T {
	if r.len == len(r.states) {
		r.oldest = (r.oldest + 1) % len(r.states)
	} else {
		r.len++
	}
	return r.At(0)
}

// At returns the state that is so many before the newest.
func (r *Ring[T]) At(back int) *T { return &r.states[(r.oldest+r.len-1-back)%len(r.states)] }

// Pop drops so many of the newest states, and returns the one that is then newest.
func (r *Ring[T]) Pop(count int) *T {
	r.len -= count
	return r.At(0)
}

// pushList is Push for a ring of lists, where the new one will have n items. Once the demand has
// fallen for good it gives back the memory of larger lists, and reports that it did.
func pushList[T any](r *Ring[[]T], demand *storage.Gauge, n int) (state *[]T, ebbed bool) {
	state = r.Push()
	demand.Note(max(n, len(*state))) // a deep ring may keep a large state for longer than the gauge waits
	if ebbed = demand.Ebbed(); ebbed {
		for i := range r.states {
			storage.Shed(&r.states[i])
		}
	}
	return state, ebbed
}

// Value returns the owner of a variable that assignment copies whole.
func Value[T any](depth int, variable *T) Owner { return &value[T]{variable, NewRing[T](depth)} }

type value[T any] struct {
	variable *T
	states   Ring[T]
}

func (v *value[T]) Save() Counts {
	*v.states.Push() = *v.variable
	return v.counts()
}

func (v *value[T]) Restore(back int) Counts {
	*v.variable = *v.states.Pop(back)
	return v.counts()
}

func (v *value[T]) counts() Counts {
	return Counts{Visited: 1, Copied: 1, Bytes: int(unsafe.Sizeof(*v.variable))}
}

func (v *value[T]) Close() {}
