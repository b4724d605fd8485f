package sim

import (
	"iter"
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Joint is one of the port's joints. While it has no dynamic body it is kept and does nothing.
type Joint struct {
	// Native is nil once the joint is removed.
	Native b2.B2JointInterface

	a, b     *Body
	key      uint64 // its id, or above all ids for one that a user made
	listed   bool
	inOfUser seat
	// slotA and slotB are where this step has the bodies.
	slotA, slotB int
}

const firstUserKey = 1 << 32

type joints struct {
	byNative map[b2.B2JointInterface]*Joint
	// ofUser are those that a user made on the port's world.
	ofUser   bag[Joint]
	gears    int
	userKeys uint64
}

// AddJoint makes j a joint of the world. It wakes nothing.
func (w *World) AddJoint(j *Joint, id driver.JointID, def b2.B2JointDefInterface) {
	w.register(j, uint64(id), w.Native.CreateJoint(def))
}

func (w *World) register(j *Joint, key uint64, native b2.B2JointInterface) {
	*j = Joint{Native: native, key: key, a: BodyOf(native.GetBodyA()), b: BodyOf(native.GetBodyB())}
	w.joints.byNative[native] = j
	if j.isGear() {
		w.joints.gears++
	}
	for _, b := range [...]*Body{j.a, j.b} {
		if b.awake {
			w.woken.add(b, &b.inWoken) // which enlists the joint
		}
	}
	w.refilterJoined(j)
}

// DisturbEnds disturbs both bodies of a joint.
func (w *World) DisturbEnds(j *Joint) {
	w.Disturb(j.a)
	w.Disturb(j.b)
}

// RemoveJoint destroys a joint, and the gears that rest on it, which would panic in a step.
func (w *World) RemoveJoint(j *Joint) {
	for edge := j.b.Native.M_jointList; edge != nil && w.joints.gears > 0; {
		if gear, ok := edge.Joint.(*b2.B2GearJoint); ok && (gear.M_joint1 == j.Native || gear.M_joint2 == j.Native) {
			w.RemoveJoint(w.joints.byNative[gear])
			edge = j.b.Native.M_jointList
		} else {
			edge = edge.Next
		}
	}
	w.Native.DestroyJoint(j.Native)
	w.unregister(j)
}

func (w *World) unregister(j *Joint) {
	w.DisturbEnds(j)
	w.refilterJoined(j)
	delete(w.joints.byNative, j.Native)
	w.joints.ofUser.remove(&j.inOfUser)
	if j.isGear() {
		w.joints.gears--
	}
	j.Native = nil
}

func (j *Joint) isGear() bool { return j.Native.GetType() == b2.B2JointType.E_gearJoint }

// refilterJoined looks again at the contacts between a joint's bodies. The fixtures of a dynamic one have them all.
func (w *World) refilterJoined(j *Joint) {
	b, other := j.b, j.a
	if !b.dynamic() { // the ground may have any number of contacts
		b, other = other, b
	}
	if j.Native.IsCollideConnected() || !b.dynamic() || other.fixtures == nil {
		return
	}
	for f := b.fixtures; f != nil; f = f.next {
		w.refilter(f)
	}
}

func (j *Joint) acts() bool {
	return j.Native != nil && (j.a.dynamic() || j.b.dynamic()) && (j.a.awake || j.b.awake)
}

// drives reports whether the joint's motor is getting somewhere, however slowly.
func (j *Joint) drives() bool {
	const stalled = 1e-6 // what the solver's error leaves of a blocked motor's speed
	follows := func(enabled bool, wanted, actual float64) bool {
		return enabled && wanted*actual > 0 && math.Abs(actual) > min(stalled, math.Abs(wanted)/2)
	}
	spin := j.b.Native.M_angularVelocity - j.a.Native.M_angularVelocity
	switch native := j.Native.(type) {
	case *b2.B2RevoluteJoint:
		return follows(native.M_enableMotor, native.M_motorSpeed, spin)
	case *b2.B2WheelJoint:
		return follows(native.M_enableMotor, native.M_motorSpeed, spin)
	case *b2.B2PrismaticJoint:
		return native.M_enableMotor && follows(true, native.M_motorSpeed, native.GetJointSpeed())
	default:
		return false
	}
}

// SolvedJoints yields, in order, the ids of the joints that the last step solved. Any may be removed meanwhile.
func (w *World) SolvedJoints() iter.Seq[driver.JointID] {
	return func(yield func(driver.JointID) bool) {
		for _, m := range w.awake.joints.members {
			if m.key >= firstUserKey || !yield(driver.JointID(m.key)) {
				return
			}
		}
	}
}
