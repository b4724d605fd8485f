package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Joint is the component that ties two bodies together. Give it an entity of its
// own, or put it on one of the two. Every field may be edited at any time.
//
// It acts while it is enabled, its entity is active and both bodies are in the
// simulation; otherwise it waits. When one of them is destroyed it leaves the
// simulation too. Its entity stays, unless it is a child of that body.
//
// What a literal leaves out is measured when the joint first acts, and written
// here. So it is saved with the scene, and is the same under any backend.
type Joint struct {
	Type JointType

	// A and B each have a [Body] or a [Collider]. A collider stands for the body
	// that it belongs to, which is static if there is no Body above it. With no A,
	// B is tied to the world.
	A, B ecs.Entity
	// AnchorA and AnchorB are in the spaces of A and B, so they follow their scale.
	// If a revolute, prismatic, weld or wheel joint is given neither, it joins the
	// bodies as they stand, at B's origin.
	AnchorA, AnchorB geom.Vec2
	// Axis is the direction, in A's space, along which B slides. Zero means +x for a
	// prismatic joint and +y for a wheel.
	Axis geom.Vec2
	// Length is that of a distance or rope joint, in metres whatever the scale. Zero
	// is replaced by the distance between the anchors.
	Length float64

	Limit  Limit  // revolute and prismatic
	Motor  Motor  // revolute, prismatic and wheel
	Spring Spring // distance, weld, wheel and mouse

	// Target is where a mouse joint pulls AnchorB, in the world, or where a motor
	// joint drives B's origin, in A's space. A motor joint that starts without one
	// holds B where it is.
	Target geom.Vec2
	// MaxForce and MaxTorque bound the effort of a motor or mouse joint. Zero means
	// 1,000 for each kilogram of the bodies.
	MaxForce, MaxTorque float64
	// Correction, up to 1, is the share of its error that a motor joint removes in
	// each step. Zero means 0.3.
	Correction float64

	// The joint breaks in a step in which its [Reaction] is greater than BreakForce
	// or BreakTorque. Zero means never.
	BreakForce, BreakTorque float64
	// Broken is set when it does, and [JointBroke] is sent. Clear it to mend the joint.
	Broken bool
	// CollideConnected lets the two bodies go on colliding with each other.
	CollideConnected bool

	Rest Rest
}

// Declare implements [ecs.Declarer].
func (Joint) Declare(t *ecs.Type) { t.Derive(ecs.TypeOf[Reaction](t.World())) }

// Rest is how a joint's bodies stood when it first acted. Clear it to have it
// measured again; editing the joint's Type, A or B does so too.
type Rest struct {
	// Angle is B's rotation less A's at which the joint's own angle is zero. Edit it
	// to bend a weld or to steer a motor joint. A joint's angles, speed and limits
	// run the other way round while A is mirrored.
	Angle float64
	// Known says that Angle is to be kept even if it is zero.
	Known bool
	// Paired says that there was an A. A scene file has no name for one that has
	// been destroyed, and this keeps such a joint from tying B to the world instead.
	Paired bool
	// Reaction is the load that the joint bore when it was saved, so that it need not take
	// that up again with a jerk. The bridge clears it once the joint acts.
	Reaction Reaction
}

// Limit bounds a revolute joint's angle, or the distance in metres from AnchorA to
// AnchorB along a prismatic joint's axis. The zero Limit is none.
type Limit struct{ Lower, Upper float64 }

// Motor turns or slides B against A. The zero Motor is off, and one with only a Max
// is a brake.
type Motor struct {
	// Speed is in radians per second, or metres per second for a prismatic joint.
	Speed float64
	// Max bounds the torque or force. Zero means 1,000 for each kilogram of the bodies.
	Max float64
}

// Spring softens a joint, alike for any mass. Without one, distance and weld joints
// are rigid, and wheel and mouse joints have 5 Hz and a damping of 0.7.
type Spring struct {
	// Hz is the frequency at which it would swing undamped.
	Hz float64
	// DampingRatio is 0 to swing freely, and 1 to just stop the swinging.
	DampingRatio float64
}

// Reaction is the component in which the bridge leaves what a joint applied to B in
// the last step that B or A was awake for. It comes and goes with [Joint], is for
// reading only, and is zero while the joint is out of the simulation.
type Reaction struct {
	// Force is in world space, and acts at the anchor.
	Force  geom.Vec2
	Torque float64
}

// JointBroke is the event that is sent to a joint's entity when it breaks.
type JointBroke struct {
	Joint, A, B ecs.Entity
	// Reaction is the load that broke it.
	Reaction
}

// JointType says what a [Joint] constrains.
type JointType uint8

// The joint types.
const (
	RevoluteJoint  JointType = iota // a hinge: pins the anchors together
	PrismaticJoint                  // a slider: B moves along Axis and does not turn
	DistanceJoint                   // a rod or spring: keeps the anchors Length apart
	RopeJoint                       // keeps the anchors at most Length apart
	WeldJoint                       // pins the anchors together and holds the angle
	WheelJoint                      // B spins, and rides on Spring along Axis
	MotorJoint                      // drives B to Target and to the angle in Rest
	MouseJoint                      // pulls AnchorB to Target; A plays no part
)

// String returns the type's name in a scene file, such as "revolute".
func (t JointType) String() string {
	if t > MouseJoint {
		return fmt.Sprintf("JointType(%d)", uint8(t))
	}
	return t.driverKind().String()
}

// MarshalText returns the type's String.
func (t JointType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads whatever MarshalText writes, an invalid type included.
func (t *JointType) UnmarshalText(text []byte) error {
	return parseEnum(t, text, "joint type", jointTypeNames)
}

const jointTypeNames = "revolute, prismatic, distance, rope, weld, wheel, motor or mouse"
