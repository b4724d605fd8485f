package ecs

import "github.com/tandem2d/tandem/internal/plumbing"

// Subscription is a hook or event handler that has been installed.
type Subscription plumbing.Subscription

// Cancel removes the hook or handler; it is not called again. Cancelling is
// safe from inside the handler, and twice.
func (s *Subscription) Cancel() { (*plumbing.Subscription)(s).Cancel() }

// Canceled reports whether Cancel has been called.
func (s *Subscription) Canceled() bool { return (*plumbing.Subscription)(s).Canceled() }
