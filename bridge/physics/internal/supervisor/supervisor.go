// Package supervisor stands between the bridge and its backend. It turns a backend's
// panics into errors, rebuilds one that has failed, finds the record that makes it
// fail, and tries out a new one before the old is given up.
//
// Between calls the backend holds what the [Mirror] lists, or else is lost. A lost
// backend gets no call but those of a rebuild, which each Apply and Step tries again.
package supervisor

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Mirror is the bridge's side of a rebuild.
type Mirror interface {
	Held
	// Contents lists what an empty backend must be given. It changes nothing.
	Contents() *Contents
	// BackendReset says that the backend has lost all that it alone remembered.
	BackendReset()
	// BackendRefilled is BackendReset between frames, when the components must stay as they are.
	BackendRefilled()
	// Quarantine takes bodies and joints out of the simulation, and sends nothing for that.
	Quarantine([]Fault)
	// TornJoints returns the bodies of the joints that a step has pulled far apart.
	TornJoints(*driver.Results) []Fault
}

// Fault blames one body or one joint.
type Fault struct {
	Body  driver.BodyID
	Joint driver.JointID
	Cause error
}

// Supervisor owns a backend.
type Supervisor struct {
	world   *ecs.World
	mirror  Mirror
	backend driver.Backend
	info    driver.Info
	lost    error // why the last rebuild failed
	// badAnswer is the wrong answer of a query, which may have been one of many at once. The next Step rebuilds for it.
	badAnswer atomic.Pointer[error]

	past      *past // nil without a history
	rewound   bool  // the last restore was exact
	unchecked bool  // the mirror may have gone back to records that the backend lacks the features for

	// Of the step in hand, which a rebuild takes again.
	dt      float64
	loads   *driver.Batch
	stepped driver.Results

	applied driver.Results // scratch
}

// New returns the supervisor of an empty backend.
func New(w *ecs.World, mirror Mirror, backend driver.Backend) *Supervisor {
	info, err := infoOf(backend)
	if err != nil {
		w.Report(errors.Join(fmt.Errorf("physics: nothing will move, since the backend's %w", err), closeBackend(backend, "unusable")))
		backend, info = driver.Null{}, driver.Null{}.Info()
	}
	return &Supervisor{world: w, mirror: mirror, backend: backend, info: info}
}

// Backend returns the present backend.
func (s *Supervisor) Backend() driver.Backend { return s.backend }

// Info describes whichever backend is the present one.
func (s *Supervisor) Info() *driver.Info { return &s.info }

// Lost reports whether the backend could not be rebuilt, so that there was no step.
func (s *Supervisor) Lost() bool { return s.lost != nil }

// Results returns those of the last step.
func (s *Supervisor) Results() *driver.Results { return &s.stepped }

// Apply sends a batch unless it is empty, and returns the touching pairs that lost a
// shape. It returns an error only if the backend is lost.
func (s *Supervisor) Apply(batch *driver.Batch) (ended []driver.Pair, err error) {
	switch {
	case s.lost != nil:
		return nil, s.rebuild(0)
	case batch.Len() == 0:
		return nil, nil
	}
	if err := s.apply(s.backend, batch, &s.applied); err != nil {
		return nil, s.recoverFrom(err, 0)
	}
	return s.applied.Ended, nil
}

// Step sends the loads and advances by dt. They must stay as they are until [Supervisor.Verify].
func (s *Supervisor) Step(dt float64, loads *driver.Batch) (err error) {
	s.dt, s.loads = dt, loads
	if s.lost != nil {
		return s.rebuild(dt)
	}
	if cause := s.badAnswer.Load(); cause != nil {
		return s.recoverFrom(*cause, dt)
	}
	if loads.Len() > 0 {
		err = s.apply(s.backend, loads, &s.applied)
	}
	if err == nil {
		err = s.step(s.backend, dt, &s.stepped)
	}
	if err != nil {
		return s.recoverFrom(err, dt)
	}
	return nil
}

// Verify checks the results of the step. If the solver has blown up, it takes the step
// again without the bodies at fault: by now that may have spread to what they touched.
func (s *Supervisor) Verify() error {
	if s.quarantineRunaways() {
		return s.rebuild(s.dt)
	}
	return nil
}

// Query is driver.Backend.Query, and as safe for concurrent use.
func (s *Supervisor) Query(probes []driver.Probe, out *driver.Candidates) error {
	if s.lost != nil {
		return s.lost
	}
	out.Reset()
	err := query(s.backend, probes, out)
	if err != nil {
		out.EndProbe() // to check the last shape too, which may be what made the caller's Clip panic
	}
	wrong := checkCandidates(s.mirror, out)
	if wrong == nil && err == nil && out.Len() != len(probes) {
		wrong = fmt.Errorf("%d probes got %d answers", len(probes), out.Len())
	}
	if wrong != nil {
		err = wrong
		s.badAnswer.Store(new(wrong))
	}
	if err != nil {
		return fmt.Errorf("physics: the %s backend failed in a query: %w", s.info.Name, err)
	}
	return nil
}

// Close closes the backend.
func (s *Supervisor) Close() error { return closeBackend(s.backend, s.info.Name) }
