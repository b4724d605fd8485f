package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/transform"
)

// These methods write a component, if the entity still has it, and keep the record's
// synced input equal to it, so that the write is not taken for an edit.

func (m *bodyMirror) writeVelocity(r *bodyRecord, velocity driver.Velocity) {
	r.Velocity = velocity
	if component := m.components.velocities.Edit(r.entity); component != nil {
		component.Linear, component.Angular = velocity.Linear, velocity.Angular
		r.synced.velocity = Velocity(velocity)
	}
}

func (m *bodyMirror) writeAsleep(r *bodyRecord, asleep bool) {
	r.Asleep, r.synced.body.Asleep = asleep, asleep
	if component := m.components.bodies.Peek(r.entity); component != nil && component.Asleep != asleep {
		m.components.bodies.Edit(r.entity).Asleep = asleep
	}
}

func (m *bodyMirror) writeMass(r *bodyRecord, mass Mass) {
	r.synced.mass = mass
	write(m.components.masses, r.entity, mass)
}

// writeAtRest has the body drawn where it is, or with its parent if it is static.
func (m *bodyMirror) writeAtRest(r *bodyRecord) {
	var motion transform.Motion
	if r.Type != driver.StaticBody {
		motion = transform.Motion{From: r.Pose, To: r.Pose, Mode: r.motionMode()}
	}
	write(m.components.motions, r.entity, motion)
}

// writeChildPose writes the Transform that puts a body at its pose under a parent's
// space, and returns the World that propagation will make of it.
func (m *bodyMirror) writeChildPose(r *bodyRecord, above *transform.World) transform.World {
	local := m.components.locals.Edit(r.entity)
	if inParent, ok := above.Local(r.Pose); ok {
		local.Position, local.Rotation = inParent.Position, inParent.Rotation
	}
	placed := above.Child(*local)
	r.synced.placement = nestedPlacement(&placed)
	return placed
}

func (r *bodyRecord) motionMode() transform.MotionMode {
	if r.Type == driver.KinematicBody {
		return transform.MotionChasing
	}
	return transform.MotionSimulated
}
