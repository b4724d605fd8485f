package sim

import (
	"iter"
	"math"
	"slices"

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
	start        *reaction // see StartFrom
}

const firstUserKey = 1 << 32

// Joints adds and removes joints, and keeps contacts and sleep in line with them.
type Joints struct {
	*common
	awake *Awake
	pairs *pairs

	// ofUser are those that a user made on the port's world.
	ofUser   bag[Joint]
	gears    int
	userKeys uint64
}

// Add makes j a joint of the world. It wakes nothing.
func (js *Joints) Add(j *Joint, id driver.JointID, def b2.B2JointDefInterface) {
	js.register(j, uint64(id), js.Native.CreateJoint(def))
}

func (js *Joints) register(j *Joint, key uint64, native b2.B2JointInterface) {
	*j = Joint{Native: native, key: key, a: BodyOf(native.GetBodyA()), b: BodyOf(native.GetBodyB())}
	js.jointOf[native] = j
	if j.isGear() {
		js.gears++
	}
	for _, b := range [...]*Body{j.a, j.b} {
		if b.awake {
			js.awake.woken.add(b, &b.inWoken) // which enlists the joint
		}
	}
	js.refilterJoined(j)
}

// Remove destroys a joint, and the gears that rest on it, which would panic in a step.
func (js *Joints) Remove(j *Joint) {
	for edge := j.b.Native.M_jointList; edge != nil && js.gears > 0; {
		if gear, ok := edge.Joint.(*b2.B2GearJoint); ok && (gear.M_joint1 == j.Native || gear.M_joint2 == j.Native) {
			js.Remove(js.jointOf[gear])
			edge = j.b.Native.M_jointList
		} else {
			edge = edge.Next
		}
	}
	js.Native.DestroyJoint(j.Native)
	js.unregister(j)
}

func (js *Joints) unregister(j *Joint) {
	js.awake.DisturbEnds(j)
	js.refilterJoined(j)
	delete(js.jointOf, j.Native)
	js.ofUser.remove(&j.inOfUser)
	if j.isGear() {
		js.gears--
	}
	j.Native = nil
}

func (j *Joint) isGear() bool { return j.Native.GetType() == b2.B2JointType.E_gearJoint }

// refilterJoined looks again at the contacts between a joint's bodies. The fixtures of a dynamic one have them all.
func (js *Joints) refilterJoined(j *Joint) {
	b, other := j.b, j.a
	if !b.dynamic() { // the ground may have any number of contacts
		b, other = other, b
	}
	if j.Native.IsCollideConnected() || !b.dynamic() || other.fixtures == nil {
		return
	}
	for f := b.fixtures; f != nil; f = f.next {
		js.pairs.refilter(f)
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

// Solved yields, in order, the ids of the joints that the last step solved. Any may be removed meanwhile.
func (js *Joints) Solved() iter.Seq[driver.JointID] {
	return func(yield func(driver.JointID) bool) {
		for _, m := range js.awake.joints.members {
			if m.key >= firstUserKey || !yield(driver.JointID(m.key)) {
				return
			}
		}
	}
}

// adopt catches up with those that a user has made or destroyed.
func (js *Joints) adopt() {
	// The port puts new joints at the head of its list.
	var fresh []b2.B2JointInterface
	for native := js.Native.M_jointList; native != nil && js.jointOf[native] == nil; native = native.GetNext() {
		fresh = append(fresh, native)
	}
	for _, native := range slices.Backward(fresh) {
		j := new(Joint)
		js.register(j, firstUserKey+js.userKeys, native)
		js.ofUser.add(j, &j.inOfUser)
		js.userKeys++
	}
	if js.Native.M_jointCount == len(js.jointOf) {
		return
	}
	for i := len(js.ofUser) - 1; i >= 0; i-- {
		j := js.ofUser[i].item
		if edge := j.Native.GetEdgeA(); edge.Prev == nil && j.a.Native.M_jointList != edge {
			js.unregister(j)
		}
	}
}
