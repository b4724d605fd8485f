package history

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// Owners is an owner that is made of others, which move in order.
type Owners []Owner

// Save implements [Owner].
func (all Owners) Save() (counts Counts) {
	for _, owner := range all {
		counts.Add(owner.Save())
	}
	return counts
}

// Restore implements [Owner].
func (all Owners) Restore(back int) (counts Counts) {
	for _, owner := range all {
		counts.Add(owner.Restore(back))
	}
	return counts
}

// Close implements [Owner].
func (all Owners) Close() {
	for _, owner := range all {
		owner.Close()
	}
}

// AfterRestore is an owner with no states, for what is worked out anew from those of the owners before it.
type AfterRestore func()

// Save implements [Owner].
func (AfterRestore) Save() Counts { return Counts{} }

// Restore calls f.
func (f AfterRestore) Restore(int) Counts {
	f()
	return Counts{}
}

// Close implements [Owner].
func (AfterRestore) Close() {}

// List returns the owner of a slice that is copied whole, such as a dirty list.
func List[T any](depth int, items *[]T) Owner {
	return &list[T]{items: items, states: NewRing[[]T](depth)}
}

type list[T any] struct {
	items  *[]T
	states Ring[[]T]
	demand storage.Gauge
}

func (l *list[T]) Save() Counts {
	state, _ := pushList(&l.states, &l.demand, len(*l.items))
	*state = append((*state)[:0], *l.items...)
	return l.counts()
}

func (l *list[T]) Restore(back int) Counts {
	*l.items = append((*l.items)[:0], *l.states.Pop(back)...)
	return l.counts()
}

func (l *list[T]) counts() Counts {
	items := *l.items
	return Counts{Visited: len(items), Copied: len(items), Bytes: len(items) * int(unsafe.Sizeof(items[0]))}
}

func (l *list[T]) Close() {}
