package sync

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
)

// ActionsOf returns the frame's input by the names in the world's [input.Bindings].
// A system calls it in its set-up, and a script calls its own Actions.
func ActionsOf(s ecs.Scope) input.Actions {
	return input.NewActions(ecs.ReadResource[input.Bindings](s).Peek(), ecs.ReadResource[input.State](s).Peek())
}
