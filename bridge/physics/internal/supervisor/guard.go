package supervisor

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/seam"
)

// A backend that panics is treated like one that returns an error, so none has to
// guard its own methods.

func infoOf(backend driver.Backend) (info driver.Info, err error) {
	defer seam.Catch("Info", &err)
	return backend.Info(), nil
}

func (s *Supervisor) apply(backend driver.Backend, batch *driver.Batch, out *driver.Results) (err error) {
	defer seam.Catch("Apply", &err)
	if err := backend.Apply(batch, out); err != nil {
		return err
	}
	return checkPairs(s.mirror, "Apply", out.Ended...)
}

func (s *Supervisor) step(backend driver.Backend, dt float64, out *driver.Results) (err error) {
	defer seam.Catch("Step", &err)
	if err := backend.Step(dt, out); err != nil {
		return err
	}
	return checkStep(s.mirror, out)
}

func query(backend driver.Backend, probes []driver.Probe, out *driver.Candidates) (err error) {
	defer seam.Catch("Query", &err)
	return backend.Query(probes, out)
}

func reset(backend driver.Backend) (err error) {
	defer seam.Catch("Reset", &err)
	return backend.Reset()
}

func saveState(backend driver.Rewinder) (copied driver.Copied, err error) {
	defer seam.Catch("SaveState", &err)
	return backend.SaveState()
}

func restoreState(backend driver.Rewinder, back int) (copied driver.Copied, err error) {
	defer seam.Catch("RestoreState", &err)
	return backend.RestoreState(back)
}

func closeBackend(backend driver.Backend, name string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("physics: closing the %s backend: %w", name, err)
		}
	}()
	defer seam.Catch("Close", &err)
	return backend.Close()
}

// refill empties a backend and sends it a batch. Unless dt is 0 it then takes a step.
func (s *Supervisor) refill(backend driver.Backend, batch *driver.Batch, dt float64, out *driver.Results) error {
	if err := reset(backend); err != nil {
		return err
	}
	if err := s.apply(backend, batch, out); err != nil || dt == 0 {
		return err
	}
	return s.step(backend, dt, out)
}
