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
	Native b2.B2JointInterface

	a, b            *Body
	key             uint64 // its id, or above all ids for one that a user made
	epoch           epoch
	listed, removed bool
	inOfUser        listIndex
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
	*j = Joint{Native: native, key: key, a: BodyOf(native.GetBodyA()), b: BodyOf(native.GetBodyB()), epoch: js.past.epoch}
	js.KeepJoint(j)
	js.link(j)
	js.past.note((*addedJoint)(j))
	js.refilterJoined(j)
}

// KeepJoint must come before a change of the port's joint, whose setters wake its bodies.
func (js *Joints) KeepJoint(j *Joint) {
	js.past.keepJoint(j)
	js.Keep(j.a)
	js.Keep(j.b)
}

func (js *Joints) link(j *Joint) {
	js.jointOf[j.Native], j.removed = j, false
	js.ofUser.put(j, &j.inOfUser, j.key >= firstUserKey)
	if j.isGear() {
		js.gears++
	}
	js.awake.relist(j.a)
	js.awake.relist(j.b)
}

// relink also puts a joint back in the port's lists, which the port does only for a new one.
func (js *Joints) relink(j *Joint) {
	first := js.Native.M_jointList
	j.Native.SetPrev(nil)
	if j.Native.SetNext(first); first != nil {
		first.SetPrev(j.Native)
	}
	js.Native.M_jointList = j.Native
	js.Native.M_jointCount++
	for side, edge := range [...]*b2.B2JointEdge{j.Native.GetEdgeA(), j.Native.GetEdgeB()} {
		body := &[...]*Body{j.a, j.b}[side].Native
		if edge.Next = body.M_jointList; edge.Next != nil {
			edge.Next.Prev = edge
		}
		body.M_jointList = edge
	}
	js.link(j)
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
	js.KeepJoint(j)
	js.Native.DestroyJoint(j.Native)
	js.unregister(j)
}

func (js *Joints) unregister(j *Joint) {
	js.awake.DisturbEnds(j)
	js.refilterJoined(j)
	js.unlink(j)
	js.past.note((*removedJoint)(j))
}

func (js *Joints) unlink(j *Joint) {
	delete(js.jointOf, j.Native)
	js.ofUser.remove(&j.inOfUser)
	if j.isGear() {
		js.gears--
	}
	j.removed = true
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
	return !j.removed && (j.a.dynamic() || j.b.dynamic()) && (j.a.awake || j.b.awake)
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
		js.register(new(Joint), firstUserKey+js.userKeys, native)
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
