package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Body is the component that makes an entity a rigid body. Its shape is that of
// the [Collider] components at and below it. It brings a Transform, a [Velocity]
// and a [Mass] with it, and every field may be edited at any time. Without a Transform
// it is out of the simulation, which is reported.
//
// Writing the Transform teleports a dynamic or static body. For a kinematic one
// it sets a target, which the body reaches by the end of the frame's steps, or in one
// if it was set between them. It turns the short way round, and pushes and carries what it touches.
type Body struct {
	Type BodyType

	// Mass, in kilograms, replaces the mass that the colliders' densities give,
	// and scales the inertia to match. Zero leaves it to the colliders.
	Mass float64
	// LinearDamping and AngularDamping are the rates per second at which the
	// velocity decays.
	LinearDamping, AngularDamping float64

	// FixedRotation keeps a dynamic body from spinning.
	FixedRotation bool
	// Bullet keeps a fast dynamic body from passing through other dynamic ones.
	Bullet bool
	// NeverSleep keeps the body awake, and with it all that it rests against.
	NeverSleep bool
	// Asleep says that the body has come to rest and costs nothing until it is
	// disturbed. The simulation keeps it up to date. Clear it to wake the body, or
	// set it to stop the body and put it to sleep.
	Asleep bool
	// Teleport makes a kinematic body jump to its Transform instead of travelling
	// there. On a body of any type it does so for the kinematic bodies below it. It
	// acts once: the bridge clears it.
	Teleport bool
}

// Dynamic returns a body that gravity, forces and contacts move.
func Dynamic() Body { return Body{Type: DynamicBody} }

// Kinematic returns a body that only its Velocity or Transform moves, and that
// pushes dynamic bodies out of its way.
func Kinematic() Body { return Body{Type: KinematicBody} }

// Static returns a body that stays where it is put.
func Static() Body { return Body{Type: StaticBody} }

// Declare implements [ecs.Declarer].
func (Body) Declare(t *ecs.Type) {
	w := t.World()
	t.Require(ecs.TypeOf[transform.Transform](w))
	t.Require(ecs.TypeOf[transform.Motion](w))
	t.Require(ecs.TypeOf[Velocity](w))
	t.Derive(ecs.TypeOf[Mass](w))
	t.Derive(ecs.TypeOf[bodyStatus](w))
}

// BodyType says what moves a body. Two bodies collide only if one is dynamic.
type BodyType uint8

// The body types, as [Dynamic], [Kinematic] and [Static] describe them.
const (
	DynamicBody BodyType = iota
	KinematicBody
	StaticBody
)

// String returns "dynamic", "kinematic" or "static".
func (t BodyType) String() string {
	if t > StaticBody {
		return fmt.Sprintf("BodyType(%d)", uint8(t))
	}
	return [...]string{"dynamic", "kinematic", "static"}[t]
}

// MarshalText returns the type's String.
func (t BodyType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads whatever MarshalText writes, so that a world with an
// invalid type in it can still be saved and loaded.
func (t *BodyType) UnmarshalText(text []byte) error {
	return parseEnum(t, text, "body type", `"dynamic", "kinematic" or "static"`)
}

// Velocity is the component that holds a body's velocity in world space, in
// metres and radians per second. Write it to change the velocity. After a step it
// holds what the backend really used, which may be capped. A static body ignores it.
type Velocity struct {
	// Linear is that of the centre of mass.
	Linear  geom.Vec2
	Angular float64
}

// Mass is the component in which the bridge leaves what a body weighs, as of the
// last push or serial query. It comes and goes with [Body] and is for reading only. It is zero
// unless the body is dynamic; if its colliders have no mass, it weighs one kilogram.
type Mass struct {
	Total float64
	// Center is the centre of mass, in metres from the body's origin along its axes.
	Center geom.Vec2
	// Inertia is about Center.
	Inertia float64
}

// GravityScale is the component that multiplies gravity for one body. It is apart
// from [Body] so that leaving it out means 1, and a Factor of 0 means weightless.
type GravityScale struct{ Factor float64 }

// Declare implements [ecs.Declarer].
func (GravityScale) Declare(t *ecs.Type) { t.SetDefault(GravityScale{Factor: 1}) }
