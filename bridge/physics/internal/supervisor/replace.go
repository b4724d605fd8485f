package supervisor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Replace fills another backend and closes the present one. If the new one lacks a
// feature in use or fails a trial step of dt, nothing changes and the caller keeps it.
func (s *Supervisor) Replace(backend driver.Backend, dt float64) error {
	info, err := infoOf(backend)
	if err != nil {
		return fmt.Errorf("cannot change from %s physics: the new backend's %w", s.info.Name, err)
	}
	contents := s.mirror.Contents()
	if err = s.findUnsupported(info, contents); err == nil {
		err = s.trialStep(backend, contents, dt)
	}
	if err == nil {
		err = s.refill(backend, contents.batch(contents.len(), nil), 0, &s.applied)
	}
	if err != nil {
		return fmt.Errorf("cannot change from %s physics to %s: %w", s.info.Name, info.Name, err)
	}
	if err := s.Close(); err != nil {
		s.world.Report(err)
	}
	s.backend, s.info, s.lost = backend, info, nil
	s.badAnswer.Store(nil)
	s.past.begin()
	s.mirror.BackendReset()
	return nil
}

// findUnsupported names, for each feature in use that a backend lacks, the first entity to use it.
func (s *Supervisor) findUnsupported(info driver.Info, contents *Contents) error {
	var found []error
	covered := info.Capabilities
	contents.eachNeed(func(_ int, e ecs.Entity, needs driver.Capability) {
		if lacking := needs &^ covered; lacking != 0 {
			covered |= lacking
			found = append(found, Unsupported(fmt.Errorf("%s needs %v, which the %s backend lacks", s.world.Describe(e), lacking, info.Name)))
		}
	})
	return errors.Join(found...)
}

// unsupported blames the bodies and joints that need a feature which the present backend lacks.
func (s *Supervisor) unsupported() (faults []Fault) {
	contents := s.mirror.Contents()
	contents.eachNeed(func(record int, _ ecs.Entity, needs driver.Capability) {
		if lacking := needs &^ s.info.Capabilities; lacking != 0 {
			_, fault := contents.blame(record, Unsupported(fmt.Errorf("it needs %v, which the %s backend lacks", lacking, s.info.Name)))
			faults = append(faults, fault)
		}
	})
	return faults
}

// trialStep has a backend take a step that is thrown away.
func (s *Supervisor) trialStep(backend driver.Backend, contents *Contents, dt float64) error {
	var out driver.Results
	try := func(n int) error { return s.refill(backend, contents.batch(n, nil), dt, &out) }
	failsOn := func(record int, cause error) error {
		e, _ := contents.blame(record, cause)
		return fmt.Errorf("it fails on %s: %w", s.world.Describe(e), cause)
	}
	if cause := try(contents.len()); cause != nil {
		switch n, sure := firstToFail(contents.len(), try); {
		case !sure:
			return fmt.Errorf("it failed a trial step: %w", cause)
		case n == 0:
			return fmt.Errorf("it fails even when empty: %w", cause)
		default:
			return failsOn(n-1, cause)
		}
	}
	if faults := runaways(&out); faults != nil {
		return failsOn(slices.IndexFunc(contents.Bodies, func(b Body) bool { return b.ID == faults[0].Body }), faults[0].Cause)
	}
	return nil
}

// Unsupported makes an error match [errors.ErrUnsupported] too, in the same words.
func Unsupported(err error) error { return unsupportedError{err} }

type unsupportedError struct{ error }

func (e unsupportedError) Unwrap() error { return e.error }

func (unsupportedError) Is(target error) bool { return target == errors.ErrUnsupported }
