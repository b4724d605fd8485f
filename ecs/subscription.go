package ecs

// Subscription is a hook or event handler that has been installed.
type Subscription struct {
	cancelled bool
	list      interface{ noteCancelled() } // nil if its owner asks Canceled instead
}

// Cancel removes the hook or handler; it is not called again. Cancelling is
// safe from inside the handler, and twice.
func (s *Subscription) Cancel() {
	if s.cancelled {
		return
	}
	if s.cancelled = true; s.list != nil {
		s.list.noteCancelled()
	}
}

// Canceled reports whether Cancel has been called.
func (s *Subscription) Canceled() bool { return s.cancelled }

type listener[F any] struct {
	Subscription
	call F
}

// listeners is a list of callbacks that can change while it is being ranged over.
type listeners[F any] struct {
	all       []*listener[F]
	cancelled int
}

func (ls *listeners[F]) empty() bool { return len(ls.all) == ls.cancelled }

func (ls *listeners[F]) add(call F) *Subscription {
	l := &listener[F]{Subscription{list: ls}, call}
	ls.all = append(ls.all, l)
	return &l.Subscription
}

func (ls *listeners[F]) noteCancelled() {
	if ls.cancelled++; 2*ls.cancelled <= len(ls.all) {
		return
	}
	var kept []*listener[F] // a new array, since a loop may be ranging over the old one
	for _, l := range ls.all {
		if !l.cancelled {
			kept = append(kept, l)
		}
	}
	ls.all, ls.cancelled = kept, 0
}
