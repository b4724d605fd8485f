package box2d

import (
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func (b *body) addImpulse(load driver.Load) {
	b.native.ApplyLinearImpulseToCenter(b2.B2Vec2(load.Linear), true)
	b.native.ApplyAngularImpulse(b.moment(load), true)
}

func (b *body) addForce(load driver.Load) {
	b.native.ApplyForceToCenter(b2.B2Vec2(load.Linear), true)
	b.native.ApplyTorque(b.moment(load), true)
}

// moment returns the whole turning effect of a load about the centre of mass.
func (b *body) moment(load driver.Load) float64 {
	if !load.AtPoint {
		return load.Angular
	}
	return load.Angular + load.Point.Sub(geom.Vec2(b.native.M_sweep.C)).Cross(load.Linear)
}

func (b *body) hasForce() bool { return b.force != geom.Vec2{} || b.torque != 0 }

// renewForces adds the constant forces, which each step clears. Sleepers get
// theirs too, without being woken, because the solver may yet wake them.
func (s *scene) renewForces() {
	s.forced = slices.DeleteFunc(s.forced, func(b *body) bool {
		b.forced = b.native != nil && b.hasForce()
		return !b.forced
	})
	for _, b := range s.forced {
		b.native.M_force.OperatorPlusInplace(b2.B2Vec2(b.force))
		b.native.M_torque += b.torque
	}
}
