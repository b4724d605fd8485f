// Package physics holds the physics components and mirrors them into a backend.
package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Bridge mirrors one world into one backend. A fixed step propagates transforms
// and then calls Push, Apply, Step, WriteBack and Events, in that order.
type Bridge struct {
	world    *ecs.World
	settings *Settings
	backend  driver.Backend
	full     bool
}

// Counts is the work that one pass did: rows looked at, records handed on, and their size.
type Counts struct{ Visited, Sent, Bytes int }

// New returns a bridge from w to an empty backend, which it owns from now on.
func New(w *ecs.World, backend driver.Backend) *Bridge {
	return &Bridge{world: w, settings: SettingsOf(w), backend: backend}
}

// Backend returns the backend.
func (b *Bridge) Backend() driver.Backend { return b.backend }

// SetFull chooses between following changes and comparing every row.
func (b *Bridge) SetFull(full bool) { b.full = full }

// Push gathers what changed into a batch. Steps is how many steps the frame still
// has, the coming one included, or 0 if it is paused.
func (b *Bridge) Push(steps int) Counts { return Counts{} }

// Apply hands the batch to the backend.
func (b *Bridge) Apply() (Counts, error) { return Counts{}, nil }

// Step advances the backend by dt seconds, normally [Settings.Step].
func (b *Bridge) Step(dt float64) (Counts, error) { return Counts{}, nil }

// WriteBack copies the step's results into the world.
func (b *Bridge) WriteBack() (Counts, error) { return Counts{}, nil }

// Events sends the step's events.
func (b *Bridge) Events() Counts { return Counts{} }

// Close stops mirroring and closes the backend.
func (b *Bridge) Close() error { return b.backend.Close() }
