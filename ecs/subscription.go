package ecs

import "github.com/tandem2d/tandem/internal/plumbing"

// Subscription is a hook or event handler that has been installed. Going back to an
// earlier state undoes both installing and canceling it, unless it was made in [World.Wire].
type Subscription plumbing.Subscription

// subscribed makes a new subscription part of the world's state, unless it is wiring.
func (w *World) subscribed(s *plumbing.Subscription) *Subscription {
	if !w.wiring {
		w.subscriptions.Follow(s)
	}
	return (*Subscription)(s)
}

// Cancel removes the hook or handler; it is not called again. Canceling is
// safe from inside the handler, and twice.
func (s *Subscription) Cancel() { (*plumbing.Subscription)(s).Cancel() }

// Canceled reports whether Cancel has been called.
func (s *Subscription) Canceled() bool { return (*plumbing.Subscription)(s).Canceled() }
