package seam

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// Hooks is a list of functions that a bridge calls in the order added. They may
// add and cancel hooks while it is being ranged over.
type Hooks[F any] struct{ list []*hook[F] }

type hook[F any] struct {
	ecs.Subscription
	call F
}

// Add appends a hook, and lets go of those that were cancelled.
func (h *Hooks[F]) Add(call F) *ecs.Subscription {
	added := &hook[F]{call: call}
	h.list = append(slices.DeleteFunc(slices.Clone(h.list), (*hook[F]).Canceled), added)
	return &added.Subscription
}

// All yields the hooks that have not been cancelled.
func (h *Hooks[F]) All(yield func(F) bool) {
	for _, next := range h.list {
		if !next.Canceled() && !yield(next.call) {
			return
		}
	}
}
