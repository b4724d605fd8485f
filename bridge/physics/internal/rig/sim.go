// Package rig is the harness of the physics tests: a world, a bridge and a frame
// loop that is as small as it can be while keeping the order of package sync's.
package rig

import (
	"errors"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// Reporter is what a Sim needs of a test, a benchmark or a property.
type Reporter interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Sim is a world without gravity and the frame that runs it. An error that the
// world reports and the test does not take fails the test.
type Sim struct {
	*ecs.World
	T        Reporter
	Bridge   Bridge
	Backend  *Recorder
	Settings *physics.Settings

	Bodies     ecs.Store[physics.Body]
	Colliders  ecs.Store[physics.Collider]
	Velocities ecs.Store[physics.Velocity]
	Locals     ecs.Store[transform.Transform]

	// Fixed, if set, runs before each step, as systems of that phase do. What a
	// test does between frames stands for the other phases.
	Fixed func()
	// Create returns a new backend of the same kind.
	Create func() driver.Backend
	// Visited counts the rows that the last frame looked at.
	Visited Visits

	reported []error
}

// Bridge is a physics bridge with its passes.
type Bridge struct {
	*physics.Bridge
	seam.Physics
}

// Connect returns a bridge from w to an empty backend.
func Connect(w *ecs.World, backend driver.Backend) (b Bridge) {
	b.Bridge, b.Physics = physics.New(plumbing.Key{}, w, backend)
	return b
}

// Visits counts rows by pass.
type Visits struct{ Propagated, Pushed, Written, Events int }

// New returns a Sim on a backend from create. It closes when the test ends.
func New(t Reporter, create func() driver.Backend) *Sim {
	w := ecs.NewWorld()
	s := &Sim{
		World: w, T: t, Settings: physics.SettingsOf(w), Create: create,
		Bodies: ecs.Component[physics.Body](w), Colliders: ecs.Component[physics.Collider](w),
		Velocities: ecs.Component[physics.Velocity](w), Locals: ecs.Component[transform.Transform](w),
	}
	s.Settings.Gravity = geom.Vec2{}
	s.connect()
	w.SetErrorHandler(func(err error) { s.reported = append(s.reported, err) })
	t.Cleanup(func() {
		if err := errors.Join(append(s.reported, s.Bridge.Close())...); err != nil {
			t.Errorf("unexpected errors: %v", err)
		}
	})
	return s
}

// On returns a Sim on one given backend, which cannot have a Twin or Reconnect.
func On(t Reporter, backend driver.Backend) *Sim {
	s := New(t, func() driver.Backend { return backend })
	s.Create = nil
	return s
}

// Twin returns a new, empty Sim on the same kind of backend.
func (s *Sim) Twin() *Sim { return New(s.T, s.Create) }

// Reconnect closes the bridge and gives the world a new one, on a new backend.
func (s *Sim) Reconnect() {
	s.Check(s.Bridge.Close())
	s.connect()
}

func (s *Sim) connect() {
	s.Backend = &Recorder{Backend: s.Create()}
	s.Bridge = Connect(s.World, s.Backend)
}

// Can reports whether the backend declares all the given features.
func (s *Sim) Can(features driver.Capability) bool {
	return s.Backend.Info().Capabilities.Has(features)
}

// SetFull switches between dirty and full mode.
func (s *Sim) SetFull(full bool) {
	s.Bridge.SetFull(full)
	transform.PropagatorOf(s.World).SetFull(full)
}

// Frame runs a frame of so many steps, which may be none.
func (s *Sim) Frame(steps int) {
	s.Visited = Visits{}
	s.Deliver()
	if steps > 1 {
		s.Push(steps)
	}
	for range steps {
		if s.Fixed != nil {
			s.Fixed()
			s.Deliver()
		}
		s.Push(1)
		s.Must(s.Bridge.Step(s.Settings.Step()))
		s.Visited.Written += s.Must(s.Bridge.WriteBack()).Visited
		s.Visited.Events += s.Bridge.Events().Visited
		s.Deliver()
	}
	s.finish()
}

// PausedFrame runs a frame that pushes and does not step.
func (s *Sim) PausedFrame() {
	s.Visited = Visits{}
	s.Deliver()
	s.Push(0)
	s.finish()
}

// Run runs frames of one step each.
func (s *Sim) Run(frames int) {
	for range frames {
		s.Frame(1)
	}
}

// Push propagates, pushes and applies, with so many steps left in the frame.
func (s *Sim) Push(steps int) {
	s.propagate()
	s.Visited.Pushed += s.Bridge.Push(steps).Visited
	s.Must(s.Bridge.Apply())
}

func (s *Sim) propagate() { s.Visited.Propagated += transform.PropagatorOf(s.World).Run() }

func (s *Sim) finish() {
	s.propagate()
	s.Deliver()
	s.propagate()
}

// Check ends the test if there is an error.
func (s *Sim) Check(err error) {
	if err != nil {
		s.T.Helper()
		s.T.Fatalf("%v", err)
	}
}

// Must ends the test if a pass failed.
func (s *Sim) Must(counts seam.Counts, err error) seam.Counts {
	s.Check(err)
	return counts
}

// Swap moves the bridge to another backend, which must succeed.
func (s *Sim) Swap(to driver.Backend) {
	s.T.Helper()
	s.Backend = &Recorder{Backend: to}
	s.Check(s.Bridge.SetBackend(s.Backend))
}
