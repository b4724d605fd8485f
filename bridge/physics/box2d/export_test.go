package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Visits returns the work of the last step.
func (b *Backend) Visits() sim.Visits { return b.world.Visits() }

// BlankJoint and ConfigureJoint let the reference build the same joints.
var BlankJoint = blankJoint

func ConfigureJoint(native b2.B2JointInterface, def driver.Joint) {
	(&joint{Joint: def, sim: sim.Joint{Native: native}}).configure()
}
