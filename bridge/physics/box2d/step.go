package box2d

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Step implements [driver.Backend].
func (b *Backend) Step(dt float64, out *driver.Results) (err error) {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	if !(dt > 0) || math.IsInf(dt, 0) {
		return fmt.Errorf("box2d: the time step is %g; it must be finite and above 0", dt)
	}
	defer b.contain("Step", &err)

	b.bodies.Trim()
	b.shapes.Trim()
	b.joints.Trim()
	b.steer(dt)
	b.world.Step(dt)
	b.arrive()
	b.reportJoints(1/dt, out) // before the bodies, since a break wakes them
	b.world.Report(out)
	return nil
}
