package plumbing

// Listeners is a list of functions in the order added. They may add and cancel
// others while it is being ranged over. It must not be copied once it is in use.
type Listeners[F any] struct {
	all      []*listener[F]
	canceled int
}

// Subscription is a place in a list of [Listeners]. Games know it as ecs.Subscription.
type Subscription struct {
	canceled bool
	list     interface{ noteCanceled() } // nil if it never had a place
}

type listener[F any] struct {
	Subscription
	call F
}

// Add appends a function.
func (ls *Listeners[F]) Add(call F) *Subscription {
	l := &listener[F]{Subscription{list: ls}, call}
	ls.all = append(ls.all, l)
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

func (ls *Listeners[F]) noteCanceled() {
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

// Cancel takes s off its list, if it is still there.
func (s *Subscription) Cancel() {
	if s.canceled {
		return
	}
	if s.canceled = true; s.list != nil {
		s.list.noteCanceled()
	}
}

// Canceled reports whether Cancel has been called.
func (s *Subscription) Canceled() bool { return s.canceled }
