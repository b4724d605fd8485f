package seam

import (
	"runtime/debug"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Hooks is a list of functions that a bridge calls in the order added.
type Hooks[F any] struct{ plumbing.Listeners[F] }

// Add appends a hook.
func (h *Hooks[F]) Add(call F) *ecs.Subscription { return (*ecs.Subscription)(h.Listeners.Add(call)) }

// Catch turns a panic of a backend or of a game's code into an error, if it is deferred.
// In names what was running.
func Catch(in string, err *error) {
	if value := recover(); value != nil {
		*err = &ecs.PanicError{In: in, Value: value, Stack: debug.Stack()}
	}
}
