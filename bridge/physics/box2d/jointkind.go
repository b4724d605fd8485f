package box2d

import (
	"fmt"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// blankJoint returns the definition of a joint that configure has yet to fill in.
func blankJoint(kind driver.JointKind, base b2.B2JointDef) b2.B2JointDefInterface {
	as := func(native uint8) b2.B2JointDef {
		base.Type = native
		return base
	}
	switch kind {
	case driver.RevoluteJoint:
		return &b2.B2RevoluteJointDef{B2JointDef: as(b2.B2JointType.E_revoluteJoint)}
	case driver.PrismaticJoint:
		return &b2.B2PrismaticJointDef{B2JointDef: as(b2.B2JointType.E_prismaticJoint)}
	case driver.DistanceJoint:
		return &b2.B2DistanceJointDef{B2JointDef: as(b2.B2JointType.E_distanceJoint)}
	case driver.RopeJoint:
		return &b2.B2RopeJointDef{B2JointDef: as(b2.B2JointType.E_ropeJoint)}
	case driver.WeldJoint:
		return &b2.B2WeldJointDef{B2JointDef: as(b2.B2JointType.E_weldJoint)}
	case driver.WheelJoint:
		return &b2.B2WheelJointDef{B2JointDef: as(b2.B2JointType.E_wheelJoint)}
	case driver.MotorJoint:
		return &b2.B2MotorJointDef{B2JointDef: as(b2.B2JointType.E_motorJoint)}
	case driver.MouseJoint:
		return &b2.B2MouseJointDef{B2JointDef: as(b2.B2JointType.E_mouseJoint)}
	default:
		panic(fmt.Sprintf("a joint has kind %v", kind))
	}
}

// configure copies every setting to the native joint, new or not.
func (j *joint) configure() {
	anchorA, anchorB := b2.B2Vec2(j.AnchorA), b2.B2Vec2(j.AnchorB)
	switch native := j.sim.Native.(type) {
	case *b2.B2RevoluteJoint:
		native.M_localAnchorA, native.M_localAnchorB, native.M_referenceAngle = anchorA, anchorB, j.Angle
		native.M_enableMotor, native.M_motorSpeed, native.M_maxMotorTorque = j.Motor.Enabled, j.Motor.Speed, j.Motor.Max
		setLimit(native, j.Limit)
	case *b2.B2PrismaticJoint:
		j.configurePrismatic(native)
	case *b2.B2DistanceJoint:
		native.M_localAnchorA, native.M_localAnchorB, native.M_length = anchorA, anchorB, j.Length
		native.M_frequencyHz, native.M_dampingRatio = j.Spring.Hz, j.Spring.DampingRatio
	case *b2.B2RopeJoint:
		native.M_localAnchorA, native.M_localAnchorB, native.M_maxLength = anchorA, anchorB, j.Length
	case *b2.B2WeldJoint:
		native.M_localAnchorA, native.M_localAnchorB, native.M_referenceAngle = anchorA, anchorB, j.Angle
		native.M_frequencyHz, native.M_dampingRatio = j.Spring.Hz, j.Spring.DampingRatio
	case *b2.B2WheelJoint:
		native.M_localAnchorA, native.M_localAnchorB = anchorA, anchorB
		native.M_localXAxisA, native.M_localYAxisA = j.axes()
		native.M_enableMotor, native.M_motorSpeed, native.M_maxMotorTorque = j.Motor.Enabled, j.Motor.Speed, j.Motor.Max
		native.M_frequencyHz, native.M_dampingRatio = j.Spring.Hz, j.Spring.DampingRatio
	case *b2.B2MotorJoint:
		native.M_linearOffset, native.M_angularOffset = b2.B2Vec2(j.Target), j.Angle
		native.M_maxForce, native.M_maxTorque, native.M_correctionFactor = j.MaxForce, j.MaxTorque, j.Correction
	case *b2.B2MouseJoint:
		spring := j.Spring
		if spring.Hz == 0 {
			spring = driver.Spring{Hz: 60, DampingRatio: 1} // the port panics without a spring
		}
		native.M_localAnchorB, native.M_targetA, native.M_maxForce = anchorB, b2.B2Vec2(j.Target), j.MaxForce
		native.M_frequencyHz, native.M_dampingRatio = spring.Hz, spring.DampingRatio
	}
}

func (j *joint) configurePrismatic(native *b2.B2PrismaticJoint) {
	anchorA, limit := j.AnchorA, j.Limit
	if limit.Enabled && limit.Upper-limit.Lower < 2*b2.B2_linearSlop {
		// The port takes limits this close to mean zero, so move zero to them.
		anchorA = anchorA.Add(j.Axis.Unit().Mul((limit.Lower + limit.Upper) / 2))
		limit.Lower, limit.Upper = 0, 0
	}
	native.M_localAnchorA, native.M_localAnchorB, native.M_referenceAngle = b2.B2Vec2(anchorA), b2.B2Vec2(j.AnchorB), j.Angle
	native.M_localXAxisA, native.M_localYAxisA = j.axes()
	native.M_enableMotor, native.M_motorSpeed, native.M_maxMotorForce = j.Motor.Enabled, j.Motor.Speed, j.Motor.Max
	setLimit(native, limit)
}

func (j *joint) axes() (along, across b2.B2Vec2) {
	axis := j.Axis.Unit()
	return b2.B2Vec2(axis), b2.B2Vec2(axis.Perp())
}

type limited interface {
	EnableLimit(enabled bool)
	SetLimits(lower, upper float64)
}

// setLimit uses the port's setters, which drop the impulse of a limit that changed.
func setLimit(native limited, limit driver.Limit) {
	native.EnableLimit(limit.Enabled)
	if limit.Enabled {
		native.SetLimits(limit.Lower, limit.Upper)
	}
}
