package plumbing

import (
	"cmp"
	"slices"
)

// Listeners is a list of functions in the order added. They may add and cancel
// others while it is being ranged over. It must not be copied once it is in use.
type Listeners[F any] struct {
	all      []*listener[F]
	canceled int
	added    int // counts all that ever were
	undone   int // of those, by a Journal
}

// Subscription is a place in a list of [Listeners]. Games know it as ecs.Subscription.
type Subscription struct {
	canceled bool
	place    place    // nil if it never had one
	journal  *Journal // nil unless one follows it
}

type place interface {
	leave()
	// undo takes back the last of adding and canceling, and reports whether the list is then unused.
	undo() bool
}

type listener[F any] struct {
	Subscription
	call  F
	list  *Listeners[F]
	order int
}

// Add appends a function.
func (ls *Listeners[F]) Add(call F) *Subscription {
	l := &listener[F]{call: call, list: ls, order: ls.added}
	l.place, ls.all, ls.added = l, append(ls.all, l), ls.added+1
	return &l.Subscription
}

// All yields the functions that have not been canceled.
func (ls *Listeners[F]) All(yield func(F) bool) {
	for _, l := range ls.all {
		if !l.canceled && !yield(l.call) {
			return
		}
	}
}

// Empty reports whether All would yield nothing.
func (ls *Listeners[F]) Empty() bool { return len(ls.all) == ls.canceled }

// Used reports whether a function has ever been added, other than in a future that was undone.
func (ls *Listeners[F]) Used() bool { return ls.added > ls.undone }

func (l *listener[F]) leave() {
	ls := l.list
	l.canceled = true
	if ls.canceled++; 2*ls.canceled <= len(ls.all) {
		return
	}
	var kept []*listener[F] // a new array, since a loop may be ranging over the old one
	for _, l := range ls.all {
		if !l.canceled {
			kept = append(kept, l)
		}
	}
	ls.all, ls.canceled = kept, 0
}

func (l *listener[F]) undo() bool {
	ls := l.list
	if !l.canceled {
		l.leave()
		ls.undone++
		return !ls.Used()
	}
	l.canceled = false
	if at, listed := slices.BinarySearchFunc(ls.all, l, func(a, b *listener[F]) int { return cmp.Compare(a.order, b.order) }); listed {
		ls.canceled--
	} else {
		ls.all = slices.Insert(ls.all, at, l)
	}
	return false
}

// Cancel takes s off its list, if it is still there.
func (s *Subscription) Cancel() {
	if s.canceled {
		return
	}
	if s.canceled = true; s.place != nil {
		s.place.leave()
		s.journal.note(s)
	}
}

// Canceled reports whether Cancel has been called.
func (s *Subscription) Canceled() bool { return s.canceled }
