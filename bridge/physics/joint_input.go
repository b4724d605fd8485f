package physics

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// What stands in for the fields that a Joint leaves out.
const (
	effortPerKilogram = 1000
	defaultCorrection = 0.3
	defaultHertz      = 5
	defaultDamping    = 0.7
)

// minLength is the least that gives a solver a direction between two anchors.
const minLength = 0.01

// end is what a joint or a load acts on.
type end struct {
	body   *bodyRecord // nil for the world, and for what is out of the simulation
	toBody geom.Affine // from the named entity's space to the backend body's
}

func (e *end) id() driver.BodyID {
	if e.body == nil {
		return 0
	}
	return e.body.ID
}

// pose is where the Transform puts the body, which for a kinematic one is its target.
func (e *end) pose() geom.Pose {
	if e.body == nil {
		return geom.Pose{}
	}
	return e.body.goal()
}

func (e *end) toWorld() geom.Affine { return e.pose().Affine().Mul(e.toBody) }

func (e *end) handedness() float64 { return math.Copysign(1, e.toBody.Det()) }

func (e *end) mass() float64 {
	if e.body == nil {
		return 0
	}
	return e.body.synced.mass.Total
}

func (t JointType) driverKind() driver.JointKind { return driver.RevoluteJoint + driver.JointKind(t) }

func (t JointType) hasLength() bool { return t == DistanceJoint || t == RopeJoint }

func (t JointType) hasLimit() bool { return t == RevoluteJoint || t == PrismaticJoint }

func (t JointType) hasMotor() bool { return t.hasLimit() || t == WheelJoint }

func (t JointType) hasSpring() bool {
	return t == DistanceJoint || t == WeldJoint || t == WheelJoint || t == MouseJoint
}

// first returns the entity at the joint's first end, or zero if that is the world.
func (j *Joint) first() ecs.Entity {
	if j.Type == MouseJoint {
		return ecs.Entity{}
	}
	return j.A
}

// measure fills in what j leaves to the poses of its bodies.
func (j *Joint) measure(a, b *end) {
	if j.Length == 0 && j.Type.hasLength() {
		j.Length = max(b.toWorld().Apply(j.AnchorB).Sub(a.toWorld().Apply(j.AnchorA)).Len(), minLength)
	}
	j.Rest.Paired = a.body != nil
	if j.Rest.Known {
		return
	}
	j.Rest.Known = true
	if j.Rest.Angle == 0 {
		j.Rest.Angle = a.handedness() * (b.pose().Rotation - a.pose().Rotation)
	}
	var none geom.Vec2
	toA, _ := a.toWorld().Inverse() // a simulated entity is not flat
	switch {
	case j.Type == MotorJoint && j.Target == none:
		j.Target = toA.Apply(b.pose().Position)
	case (j.Type.hasMotor() || j.Type == WeldJoint) && j.AnchorA == none && j.AnchorB == none:
		j.AnchorA = toA.Apply(b.toWorld().Origin)
	}
}

// translate returns the backend's record of a measured joint, but for its id. The
// fields that its type ignores stay zero, so editing them sends nothing.
func (j *Joint) translate(a, b *end) driver.Joint {
	turn, effort := a.handedness(), effortPerKilogram*(a.mass()+b.mass())
	out := driver.Joint{
		Kind: j.Type.driverKind(), A: a.id(), B: b.id(), CollideConnected: j.CollideConnected,
		AnchorA: a.toBody.Apply(j.AnchorA), AnchorB: b.toBody.Apply(j.AnchorB),
		Angle: turn * j.Rest.Angle, Spring: driver.Spring(j.Spring),
		BreakForce: j.BreakForce, BreakTorque: j.BreakTorque,
	}
	soft := driver.Spring{Hz: defaultHertz, DampingRatio: cmp.Or(j.Spring.DampingRatio, defaultDamping)}
	if j.Spring.Hz != 0 {
		soft = out.Spring
	}
	switch j.Type {
	case PrismaticJoint:
		out.Axis, turn = a.direction(cmp.Or(j.Axis, geom.V(1, 0))), 1 // the axis is mirrored instead
	case WheelJoint:
		out.Axis, out.Spring = a.direction(cmp.Or(j.Axis, geom.V(0, 1))), soft
	case DistanceJoint, RopeJoint:
		out.Length = j.Length
	case MotorJoint:
		out.AnchorA, out.AnchorB, out.Target = geom.Vec2{}, geom.Vec2{}, a.toBody.Apply(j.Target)
		out.MaxForce, out.MaxTorque = cmp.Or(j.MaxForce, effort), cmp.Or(j.MaxTorque, effort)
		out.Correction = cmp.Or(j.Correction, defaultCorrection)
	case MouseJoint:
		out.AnchorA, out.Target, out.MaxForce, out.Spring = geom.Vec2{}, j.Target, cmp.Or(j.MaxForce, effort), soft
	}
	if j.Limit != (Limit{}) {
		lower, upper := turn*j.Limit.Lower, turn*j.Limit.Upper
		out.Limit = driver.Limit{Enabled: true, Lower: min(lower, upper), Upper: max(lower, upper)}
	}
	if j.Motor != (Motor{}) {
		out.Motor = driver.Motor{Enabled: true, Speed: turn * j.Motor.Speed, Max: cmp.Or(j.Motor.Max, effort)}
	}
	return out
}

// direction returns a vector of the entity's space as a unit vector of the body's.
func (e *end) direction(v geom.Vec2) geom.Vec2 { return e.toBody.ApplyVector(v.Unit()).Unit() }
