package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func (s *scene) addImpulse(load driver.Load) {
	native, moment := s.loaded(load)
	native.ApplyLinearImpulseToCenter(b2.B2Vec2(load.Linear), false)
	native.ApplyAngularImpulse(moment, false)
}

func (s *scene) addForce(load driver.Load) {
	native, moment := s.loaded(load)
	native.ApplyForceToCenter(b2.B2Vec2(load.Linear), false)
	native.ApplyTorque(moment, false)
}

// loaded wakes a load's body if it is dynamic, and returns it with the load's whole
// turning effect about the centre of mass.
func (s *scene) loaded(load driver.Load) (native *b2.B2Body, moment float64) {
	b := s.bodies.get(load.Body)
	if b.Type() == driver.DynamicBody {
		s.world.Keep(&b.Body)
		s.world.Awake.Rouse(&b.Body)
	}
	if moment = load.Angular; load.AtPoint {
		moment += load.Point.Sub(geom.Vec2(b.Native.M_sweep.C)).Cross(load.Linear)
	}
	return &b.Native, moment
}
