package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// A backend that panics is rebuilt like one that returns an error, so none has to
// guard its own methods.

func applyTo(backend driver.Backend, batch *driver.Batch, out *driver.Results) (err error) {
	defer catch(&err)
	return backend.Apply(batch, out)
}

func stepOn(backend driver.Backend, dt float64, out *driver.Results) (err error) {
	defer catch(&err)
	return backend.Step(dt, out)
}

func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
