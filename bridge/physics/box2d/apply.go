package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Apply implements [driver.Backend].
func (b *Backend) Apply(batch *driver.Batch, out *driver.Results) (err error) {
	out.Reset()
	if b.unusable != nil || batch.Len() == 0 {
		return b.unusable
	}
	defer b.contain("Apply", &err)
	b.changed = true

	if batch.SetWorld {
		b.setWorld(batch.World)
	}

	for _, id := range batch.DestroyJoints {
		b.release(b.joints.take(id))
	}
	b.destroyShapes(batch.DestroyShapes, out)
	for _, id := range batch.DestroyBodies {
		b.destroyBody(id)
	}

	for i := range batch.CreateBodies {
		b.createBody(&batch.CreateBodies[i])
	}
	b.editBodies(batch.EditBodies)
	for i := range batch.CreateShapes {
		b.createShape(&batch.CreateShapes[i])
	}
	b.editShapes(batch.EditShapes)
	for i := range batch.CreateJoints {
		b.createJoint(&batch.CreateJoints[i])
	}
	for i := range batch.EditJoints {
		b.editJoint(&batch.EditJoints[i])
	}
	// After all that makes contacts, and before the loads, which do wake.
	b.restoreSleep()

	for _, target := range batch.Targets {
		b.aim(target)
	}
	for _, impulse := range batch.Impulses {
		b.bodies.get(impulse.Body).addImpulse(impulse)
	}
	for _, force := range batch.Forces {
		b.bodies.get(force.Body).addForce(force)
	}

	boundMoveBuffer(b.broadPhase())
	return nil
}

func (s *scene) setWorld(world driver.World) {
	s.world.SetAllowSleeping(!world.NeverSleep)
	if gravity := b2.B2Vec2(world.Gravity); gravity != s.world.M_gravity {
		s.world.SetGravity(gravity)
		for native := s.world.M_bodyList; native != nil; native = native.M_next {
			native.SetAwake(true)
		}
	}
}
