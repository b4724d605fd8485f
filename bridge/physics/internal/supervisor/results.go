package supervisor

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// The bridge indexes its records with what a backend returns. So a result that names
// something the backend was never given, or has lost, is a failure like any other.

// Held tells which ids a backend holds. It is safe for concurrent use.
type Held interface {
	HoldsBody(driver.BodyID) bool
	// HoldsShape also holds for those that the batch in hand destroys.
	HoldsShape(driver.ShapeID) bool
	HoldsJoint(driver.JointID) bool
}

func notHeld[ID ~uint32](call, noun string, id ID) error {
	return fmt.Errorf("%s reported %s %d, which the backend does not hold", call, noun, id)
}

func checkStep(held Held, out *driver.Results) error {
	for i := range out.Bodies {
		if id := out.Bodies[i].ID; !held.HoldsBody(id) {
			return notHeld("Step", "body", id)
		}
	}
	for i := range out.Joints {
		if id := out.Joints[i].ID; !held.HoldsJoint(id) {
			return notHeld("Step", "joint", id)
		}
	}
	for i := range out.Began {
		if err := checkPairs(held, "Step", out.Began[i].Pair); err != nil {
			return err
		}
	}
	return checkPairs(held, "Step", out.Ended...)
}

func checkPairs(held Held, call string, pairs ...driver.Pair) error {
	for _, pair := range pairs {
		if err := checkShapes(held, call, pair.A, pair.B); err != nil {
			return err
		}
	}
	return nil
}

func checkShapes(held Held, call string, shapes ...driver.ShapeID) error {
	for _, id := range shapes {
		if !held.HoldsShape(id) {
			return notHeld(call, "shape", id)
		}
	}
	return nil
}

func checkCandidates(held Held, out *driver.Candidates) error {
	for probe := range out.Len() {
		if err := checkShapes(held, "Query", out.Of(probe)...); err != nil {
			return err
		}
	}
	return nil
}
