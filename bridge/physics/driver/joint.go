package driver

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
)

// JointKind says what a [Joint] constrains, and so which of its fields count.
// Below, the joint's angle is B's rotation less A's, less Joint.Angle.
type JointKind uint8

// The kinds of joint.
const (
	// RevoluteJoint pins AnchorB to AnchorA. Limit and Motor act on the joint's angle.
	RevoluteJoint JointKind = iota + 1
	// PrismaticJoint keeps AnchorB on the line through AnchorA along Axis, and the
	// joint's angle at zero. Limit and Motor act on the distance along Axis.
	PrismaticJoint
	// DistanceJoint keeps the anchors Length apart: rigidly, or by Spring.
	DistanceJoint
	// RopeJoint keeps the anchors at most Length apart.
	RopeJoint
	// WeldJoint pins AnchorB to AnchorA and keeps the joint's angle at zero: rigidly,
	// or by Spring.
	WeldJoint
	// WheelJoint keeps AnchorB on the line through AnchorA along Axis and lets B spin.
	// Spring pulls the anchors together; without one B slides freely. Motor acts
	// on the joint's angle.
	WheelJoint
	// MotorJoint drives B's origin to Target, in A's space, and the joint's angle to
	// zero, within MaxForce and MaxTorque, at the rate Correction.
	MotorJoint
	// MouseJoint pulls AnchorB to Target, in world space, by Spring and within
	// MaxForce. A plays no part. Without a spring it pulls as stiffly as the
	// engine can.
	MouseJoint
)

// String returns the kind's name in lower case.
func (k JointKind) String() string {
	if k < RevoluteJoint || k > MouseJoint {
		return fmt.Sprintf("JointKind(%d)", k)
	}
	return [...]string{"revolute", "prismatic", "distance", "rope", "weld", "wheel", "motor", "mouse"}[k-RevoluteJoint]
}

// Joint ties two different bodies together. Nothing in it is taken from their
// poses at creation, so the same record rebuilds the same joint at any time.
// While it has no dynamic body to act on, it is kept and does nothing.
type Joint struct {
	ID JointID
	// A may be zero: the world, a static body at the origin. B is never zero.
	A, B BodyID
	Kind JointKind
	// CollideConnected lets the shapes of A and B go on colliding with each other.
	CollideConnected bool

	// AnchorA and AnchorB are each in their own body's space.
	AnchorA, AnchorB geom.Vec2
	// Axis is a unit vector in A's space.
	Axis geom.Vec2
	// Angle is B's rotation less A's when the joint's angle is zero.
	Angle float64
	// Length is above 0.
	Length float64

	Limit  Limit
	Motor  Motor
	Spring Spring

	Target geom.Vec2
	// MaxForce and MaxTorque are 0 or more.
	MaxForce, MaxTorque float64
	// Correction, from 0 to 1, is the share of the error to remove in each step.
	Correction float64

	// After a step in which the size of the reaction is above BreakForce or
	// BreakTorque, the backend destroys the joint. Zero means no threshold.
	BreakForce, BreakTorque float64
}

// Limit bounds a joint's angle or distance. Lower is at most Upper; when they
// are equal the joint is held at that value.
type Limit struct {
	Enabled      bool
	Lower, Upper float64
}

// Motor is a joint's motor. It moves B against A at Speed, in rad/s or m/s, with
// a torque or force of at most Max, which is 0 or more.
type Motor struct {
	Enabled    bool
	Speed, Max float64
}

// Spring softens a joint, whatever the masses. Zero Hz means no spring.
type Spring struct {
	// Hz, 0 or more, is the frequency at which it would swing undamped.
	Hz float64
	// DampingRatio, 0 or more, is 0 to swing freely, and 1 to just stop the swinging.
	DampingRatio float64
}

// Breaks reports whether a reaction is above one of the joint's thresholds.
func (j *Joint) Breaks(force geom.Vec2, torque float64) bool {
	return j.BreakForce > 0 && force.Len() > j.BreakForce ||
		j.BreakTorque > 0 && max(torque, -torque) > j.BreakTorque
}
