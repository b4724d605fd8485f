package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/ecs/geom"
)

type reaction struct {
	force  geom.Vec2
	torque float64
}

// StartFrom has the first step that solves a new joint start as if the last had ended with this reaction.
func (j *Joint) StartFrom(force geom.Vec2, torque float64) { j.start = &reaction{force, torque} }

// setImpulses is the inverse of the port's GetReactionForce and GetReactionTorque.
// A motor takes what it can, and leaves the rest to a limit.
func (j *Joint) setImpulses(dt float64) {
	linear, angular := j.start.force.Mul(dt), j.start.torque*dt
	motorShare := func(impulse float64, enabled bool, most float64) float64 {
		if !enabled {
			return 0
		}
		return min(max(impulse, -most*dt), most*dt)
	}
	along := func(axis b2.B2Vec2) float64 { return linear.Dot(vec(axis)) }
	switch native := j.Native.(type) {
	case *b2.B2RevoluteJoint:
		native.M_motorImpulse = motorShare(angular, native.M_enableMotor, native.M_maxMotorTorque)
		native.M_impulse = b2.MakeB2Vec3(linear.X, linear.Y, angular-native.M_motorImpulse)
	case *b2.B2PrismaticJoint:
		native.M_motorImpulse = motorShare(along(native.M_axis), native.M_enableMotor, native.M_maxMotorForce)
		native.M_impulse = b2.MakeB2Vec3(along(native.M_perp), angular, along(native.M_axis)-native.M_motorImpulse)
	case *b2.B2DistanceJoint:
		native.M_impulse = along(native.M_u)
	case *b2.B2RopeJoint:
		native.M_impulse = min(along(native.M_u), 0)
	case *b2.B2WeldJoint:
		native.M_impulse = b2.MakeB2Vec3(linear.X, linear.Y, angular)
	case *b2.B2WheelJoint:
		native.M_impulse, native.M_springImpulse, native.M_motorImpulse = along(native.M_ay), along(native.M_ax), angular
	case *b2.B2MotorJoint:
		native.M_linearImpulse, native.M_angularImpulse = b2.B2Vec2(linear), angular
	case *b2.B2MouseJoint:
		native.M_impulse = b2.B2Vec2(linear)
	}
}
