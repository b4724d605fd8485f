package sync

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// owners lists all that a run depends on, in the order in which it is saved and restored.
// What draws or plays the world is not here: it follows a restore as it does any edit.
func (f *Frame) owners(depth int) history.Owners {
	return history.Owners{
		// Entities, resources, events and change readers. Then all that has joined the world's
		// history: transforms, systems, processors, scripts, and how far each sound has got.
		ecs.Internals(plumbing.Key{}, f.world).NewHistory(depth),
		// The bridge's records, contacts and waiting forces, and the solver.
		f.physics.NewHistory(depth),
		history.Value(depth, &f.clock),
		history.Value(depth, f.time),
		// What is held, and the presses that wait for a step.
		history.Value(depth, &f.inputs.phases),
		history.Value(depth, f.inputs.resource),
	}
}
