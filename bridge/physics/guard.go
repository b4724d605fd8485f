package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// A backend that panics is treated like one that returns an error, so none has to
// guard its own methods.

func infoOf(backend driver.Backend) (info driver.Info, err error) {
	defer catch(&err)
	return backend.Info(), nil
}

func applyTo(backend driver.Backend, batch *driver.Batch, out *driver.Results) (err error) {
	defer catch(&err)
	return backend.Apply(batch, out)
}

func stepOn(backend driver.Backend, dt float64, out *driver.Results) (err error) {
	defer catch(&err)
	return backend.Step(dt, out)
}

func queryOn(backend driver.Backend, probes []driver.Probe, out *driver.Candidates) (err error) {
	defer catch(&err)
	return backend.Query(probes, out)
}

// refill empties a backend and sends it a batch.
func refill(backend driver.Backend, batch *driver.Batch, out *driver.Results) (err error) {
	defer catch(&err)
	if err := backend.Reset(); err != nil {
		return err
	}
	return backend.Apply(batch, out)
}

func closeBackend(backend driver.Backend, name string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("physics: closing the %s backend: %w", name, err)
		}
	}()
	defer catch(&err)
	return backend.Close()
}

func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
