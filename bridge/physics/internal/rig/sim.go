// Package rig is the harness of the physics tests: a world, and a frame of package sync
// that is told how many steps to take.
package rig

import (
	"bytes"
	"errors"
	"math"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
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
	Runner   *sync.Frame
	Bridge   *physics.Bridge
	Backend  *Recorder
	Settings *physics.Settings

	Bodies     ecs.Store[physics.Body]
	Colliders  ecs.Store[physics.Collider]
	Velocities ecs.Store[physics.Velocity]
	Locals     ecs.Store[transform.Transform]

	// Fixed, if set, runs before each step, in a system of that phase. What a
	// test does between frames stands for the other phases.
	Fixed func()
	// Create returns a new backend of the same kind.
	Create func() driver.Backend
	// Visited counts the rows that the last frame looked at.
	Visited Visits

	config   sync.Config
	recorder *profile.Recorder
	reported []error
}

// Visits counts rows by pass.
type Visits struct{ Propagated, Pushed, Written, Events int }

// New returns a Sim on a backend from create. It closes when the test ends.
func New(t Reporter, create func() driver.Backend) *Sim { return With(t, create, sync.Config{}) }

// With is New for a frame with a history, or with more workers than one.
func With(t Reporter, create func() driver.Backend, config sync.Config) *Sim {
	w := ecs.NewWorld()
	s := &Sim{
		World: w, T: t, Settings: physics.SettingsOf(w), Create: create, config: config,
		Bodies: ecs.Component[physics.Body](w), Colliders: ecs.Component[physics.Collider](w),
		Velocities: ecs.Component[physics.Velocity](w), Locals: ecs.Component[transform.Transform](w),
	}
	s.Settings.Gravity = geom.Vec2{}
	s.connect()
	w.SetErrorHandler(func(err error) { s.reported = append(s.reported, err) })
	t.Cleanup(func() {
		if err := errors.Join(append(s.reported, s.Runner.Close())...); err != nil {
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
func (s *Sim) Twin() *Sim { return With(s.T, s.Create, s.config) }

// Reconnect closes the frame and gives the world a new one, on a new backend.
func (s *Sim) Reconnect() {
	s.Check(s.Runner.Close())
	s.connect()
}

// Save returns the world as a scene file.
func (s *Sim) Save() []byte {
	var file bytes.Buffer
	s.Check(sync.NewRegistry().Save(s.World, &file, "level.json"))
	return file.Bytes()
}

// Load adds a scene file to the world, and returns s.
func (s *Sim) Load(file []byte) *Sim {
	_, err := sync.NewRegistry().Load(s.World, fstest.MapFS{"level.json": {Data: file}}, "level.json")
	s.Check(err)
	return s
}

// Reloaded returns a Twin into which the world has been saved and loaded.
func (s *Sim) Reloaded() *Sim { return s.Twin().Load(s.Save()) }

func (s *Sim) connect() {
	s.Backend = &Recorder{Backend: s.Create()}
	s.recorder = profile.NewRecorder()
	config := s.config
	config.Physics, config.Workers, config.MaxSteps, config.Profile = s.Backend, max(config.Workers, 1), math.MaxInt32, s.recorder
	var err error
	s.Runner, err = sync.New(s.World, config)
	s.Check(err)
	s.Bridge = s.Runner.Physics()
	s.Check(s.Runner.Systems().Add(schedule.Serial("Sim.Fixed", schedule.Fixed, func(*ecs.World, *schedule.Context) {
		if s.Fixed != nil {
			s.Fixed()
		}
	})))
}

// Can reports whether the backend declares all the given features.
func (s *Sim) Can(features driver.Capability) bool {
	return s.Backend.Info().Capabilities.Has(features)
}

// SetFull switches between dirty and full mode.
func (s *Sim) SetFull(full bool) { s.Runner.SetFull(full) }

// Frame runs a frame of so many steps, which may be none.
func (s *Sim) Frame(steps int) {
	s.Check(s.Runner.Simulate(time.Duration(float64(steps)*s.Settings.Step()*float64(time.Second)), nil))
	s.Visited = Visits{
		s.Last("transform.propagate").Visited, s.Last("physics.push").Visited,
		s.Last("physics.writeback").Visited, s.Last("physics.events").Visited,
	}
}

// Last returns the work of a pass in the last frame.
func (s *Sim) Last(pass string) profile.Counts { return s.recorder.Last(pass) }

// EachStep runs a frame of so many steps, and calls check after each with its number, from 1.
func (s *Sim) EachStep(steps int, check func(step int)) {
	fixed, done := s.Fixed, 0
	s.Fixed = func() {
		if done > 0 {
			check(done)
		}
		if done++; fixed != nil {
			fixed()
		}
	}
	s.Frame(steps)
	s.Fixed = fixed
	check(steps)
}

// PausedFrame runs a frame that pushes and does not step.
func (s *Sim) PausedFrame() {
	s.Runner.SetPaused(true)
	s.Frame(0)
	s.Runner.SetPaused(false)
}

// Now returns the number of the state that the world is in, or was in before the edits since the last frame.
func (s *Sim) Now() uint64 { return ecs.ReadResource[schedule.Time](s.World).Get().Frames }

// Run runs frames of one step each.
func (s *Sim) Run(frames int) {
	for range frames {
		s.Frame(1)
	}
}

// Check ends the test if there is an error.
func (s *Sim) Check(err error) {
	if err != nil {
		s.T.Helper()
		s.T.Fatalf("%v", err)
	}
}

// Swap moves the bridge to another backend, which must succeed.
func (s *Sim) Swap(to driver.Backend) {
	s.T.Helper()
	s.Backend = &Recorder{Backend: to}
	s.Check(s.Runner.SetPhysics(s.Backend))
}
