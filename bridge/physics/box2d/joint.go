package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

type joint struct {
	driver.Joint
	sim sim.Joint
}

// nativeJoint adds what every joint of the port has but its interface leaves out.
type nativeJoint interface {
	b2.B2JointInterface
	GetReactionForce(perSecond float64) b2.B2Vec2
	GetReactionTorque(perSecond float64) float64
}

func (s *scene) createJoint(def *driver.Joint) {
	created := &joint{Joint: *def}
	s.joints.add(def.ID, created)
	a, b := s.anchorBody(def), &s.bodies.get(def.B).Native
	s.world.Joints.Add(&created.sim, def.ID, blankJoint(def.Kind, b2.B2JointDef{BodyA: a, BodyB: b, CollideConnected: def.CollideConnected}))
	created.configure()
	s.world.Awake.DisturbEnds(&created.sim)
}

func (s *scene) anchorBody(def *driver.Joint) *b2.B2Body {
	if def.A != 0 && def.Kind != driver.MouseJoint {
		return &s.bodies.get(def.A).Native
	}
	if s.ground == nil {
		s.ground = new(sim.Body)
		s.world.AddBody(s.ground, 0, geom.Pose{})
	}
	return &s.ground.Native
}

// editJoint works in place where it can, which keeps the solver's warm start: a
// motor that is steered every frame does not make its load sag.
func (s *scene) editJoint(to *driver.Joint) {
	j := s.joints.get(to.ID)
	if to.CollideConnected != j.CollideConnected {
		s.world.Joints.Remove(&s.joints.take(to.ID).sim)
		s.createJoint(to)
		return
	}
	s.keepJoint(j)
	j.Joint = *to
	j.configure()
	s.world.Awake.DisturbEnds(&j.sim)
}

// reportJoints lists the joints that the step solved, and breaks the overloaded.
func (s *scene) reportJoints(perSecond float64, out *driver.Results) {
	for id := range s.world.Joints.Solved() {
		j := s.joints.get(id)
		native := j.sim.Native.(nativeJoint)
		force, torque := geom.Vec2(native.GetReactionForce(perSecond)), native.GetReactionTorque(perSecond)
		if revolute, ok := native.(*b2.B2RevoluteJoint); ok {
			torque += revolute.GetMotorTorque(perSecond) // the other kinds count their motors themselves
		}
		broken := j.Breaks(force, torque)
		if broken {
			s.world.Joints.Remove(&s.joints.take(id).sim)
		}
		out.Joints = append(out.Joints, driver.JointState{ID: j.ID, Broken: broken, Force: force, Torque: torque})
	}
}
