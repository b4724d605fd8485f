package driver

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
)

// BodyType says what moves a body. Two bodies collide only if one is dynamic.
type BodyType uint8

// The body types.
const (
	StaticBody    BodyType = iota // moved only by edits; its velocity is always zero
	KinematicBody                 // moved by its velocity, however small, or by a Target
	DynamicBody                   // moved by gravity, loads, contacts and joints
)

// String returns the type's name in lower case.
func (t BodyType) String() string {
	if t > DynamicBody {
		return fmt.Sprintf("BodyType(%d)", t)
	}
	return [...]string{"static", "kinematic", "dynamic"}[t]
}

// Velocity is in world space. Linear is that of the centre of mass for a dynamic
// body and of the origin for a kinematic one. An engine may cap either part;
// results then hold the capped value.
type Velocity struct {
	Linear  geom.Vec2
	Angular float64
}

// Body is a rigid body. It may have no shapes. A backend keeps Mass, damping,
// GravityScale, Force and Torque whatever the type, and uses them while the body
// is dynamic.
type Body struct {
	ID   BodyID
	Type BodyType

	// FixedRotation makes a dynamic body's inertia infinite and its angular
	// velocity zero. An edit of Pose still turns it.
	FixedRotation bool
	// Bullet keeps a fast dynamic body from passing through other dynamic ones.
	Bullet bool
	// NeverSleep keeps the body awake, and with it all that it rests against.
	NeverSleep bool
	// Asleep, on creation, starts the body asleep with no velocity, and the shapes
	// and joints created in the same batch leave it so. The next Step reports its
	// contacts all the same. It is ignored if the body or the world is NeverSleep.
	// A static body is never reported as asleep.
	Asleep bool

	// Pose places the body's origin, not its centre of mass, in the world.
	Pose     geom.Pose
	Velocity Velocity
	Mass     Mass

	// Damping, 0 or more, is the rate per second at which velocity decays.
	LinearDamping, AngularDamping float64
	// GravityScale multiplies gravity: 1 is normal, and 0 is weightless.
	GravityScale float64

	// Force, in world space at the centre of mass, and Torque act in every step
	// until edited. Like gravity, they let a body that is at rest fall asleep.
	Force  geom.Vec2
	Torque float64
}

// BodyEdit is the whole of body ID after a change, and Changed names the fields
// that differ. A backend may copy the record or set only those fields, but it keeps
// its own Pose, Velocity and Asleep unless they are named or the body becomes
// static: a step or an earlier batch may have changed them.
type BodyEdit struct {
	Changed BodyFields
	Body
}

// BodyFields is a set of fields of [Body]. Those in one edit take effect
// together: a body made dynamic and given a velocity has that velocity.
type BodyFields uint32

// The fields that can be edited.
const (
	// FieldType keeps shapes, joints, velocity (unless the body becomes
	// static) and every contact that still has a dynamic body.
	FieldType BodyFields = 1 << iota
	// FieldPose teleports, and keeps the velocity. It wakes what the body touched
	// before and what it touches now.
	FieldPose
	FieldLinearVelocity
	FieldAngularVelocity
	// FieldMass keeps the pose and the numbers in Velocity.
	FieldMass
	FieldDamping // LinearDamping and AngularDamping
	FieldGravityScale
	FieldFixedRotation
	FieldBullet
	FieldNeverSleep
	FieldForce // Force and Torque
	// FieldAsleep is the one edit that need not wake. False wakes the body. True
	// stops it and puts it to sleep, unless it or the world is NeverSleep; an awake
	// body that touches it or is joined to it wakes it again.
	FieldAsleep

	// FieldVelocity is both parts of Velocity.
	FieldVelocity = FieldLinearVelocity | FieldAngularVelocity
)

// HasAny reports whether f holds any field of other.
func (f BodyFields) HasAny(other BodyFields) bool { return f&other != 0 }
