package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

type joint struct {
	driver.Joint
	// native is nil while the joint has no dynamic body to act on. In the port it
	// would keep kinematic bodies awake or, as a mouse joint, panic.
	native nativeJoint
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
	s.reconsider(created)
}

// editJoint works in place where it can, which keeps the solver's warm start: a
// motor that is steered every frame does not make its load sag.
func (s *scene) editJoint(to *driver.Joint) {
	j := s.joints.get(to.ID)
	if to.CollideConnected != j.CollideConnected {
		s.release(j)
	}
	j.Joint = *to
	if j.native != nil {
		j.configure()
	}
	s.reconsider(j)
}

func (s *scene) reconsiderJoints() {
	for _, j := range s.joints {
		if j != nil && s.acts(j) != (j.native != nil) {
			s.reconsider(j)
		}
	}
}

// reconsider gives the joint a native one exactly if it acts, and wakes its bodies.
func (s *scene) reconsider(j *joint) {
	if !s.acts(j) {
		s.release(j)
		return
	}
	if j.native == nil {
		j.native = s.world.CreateJoint(blankJoint(j.Kind, b2.B2JointDef{
			BodyA:            s.nativeOrGround(j.anchorBody()),
			BodyB:            s.bodies.get(j.B).native,
			CollideConnected: j.CollideConnected,
		})).(nativeJoint)
		j.configure()
	}
	j.native.GetBodyA().SetAwake(true)
	j.native.GetBodyB().SetAwake(true)
}

func (j *joint) anchorBody() driver.BodyID {
	if j.Kind == driver.MouseJoint {
		return 0
	}
	return j.A
}

func (s *scene) acts(j *joint) bool {
	a := j.anchorBody()
	return s.bodies.get(j.B).kind == driver.DynamicBody || a != 0 && s.bodies.get(a).kind == driver.DynamicBody
}

func (s *scene) nativeOrGround(id driver.BodyID) *b2.B2Body {
	if id != 0 {
		return s.bodies.get(id).native
	}
	if s.ground == nil {
		s.ground = s.world.CreateBody(b2.NewB2BodyDef())
	}
	return s.ground
}

// release destroys the native joint, which wakes its bodies.
func (s *scene) release(j *joint) {
	if j.native == nil {
		return
	}
	if s.exposed {
		s.destroyGears(j.native)
	}
	a, b := j.native.GetBodyA(), j.native.GetBodyB()
	s.world.DestroyJoint(j.native)
	j.native = nil
	if !j.CollideConnected {
		// The port does not bring back the contacts that the joint suppressed.
		// Either body's proxies find them all.
		if a.M_fixtureCount < b.M_fixtureCount {
			b = a
		}
		s.seekContacts(b)
	}
}

// destroyGears removes the gears, made through Native, that rest on a joint. One
// that outlived it would panic in a step.
func (s *scene) destroyGears(carrier b2.B2JointInterface) {
	for edge := carrier.GetBodyB().M_jointList; edge != nil; {
		gear, ok := edge.Joint.(*b2.B2GearJoint)
		if ok && (gear.M_joint1 == carrier || gear.M_joint2 == carrier) {
			s.world.DestroyJoint(gear)
			edge = carrier.GetBodyB().M_jointList
		} else {
			edge = edge.Next
		}
	}
}

// reportJoints lists the joints that the step solved, and breaks the overloaded.
func (s *scene) reportJoints(perSecond float64, out *driver.Results) {
	for _, j := range s.joints {
		if j == nil || j.native == nil || !j.native.GetIslandFlag() {
			continue
		}
		force, torque := geom.Vec2(j.native.GetReactionForce(perSecond)), j.native.GetReactionTorque(perSecond)
		if revolute, ok := j.native.(*b2.B2RevoluteJoint); ok {
			torque += revolute.GetMotorTorque(perSecond) // the other kinds count their motors themselves
		}
		broken := j.Breaks(force, torque)
		if broken {
			s.release(s.joints.take(j.ID))
		}
		out.Joints = append(out.Joints, driver.JointState{ID: j.ID, Broken: broken, Force: force, Torque: torque})
	}
}
