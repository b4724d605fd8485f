package box2d

import (
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Apply implements [driver.Backend].
func (b *Backend) Apply(batch *driver.Batch, out *driver.Results) (err error) {
	out.Reset()
	if b.unusable != nil || batch.Len() == 0 {
		return b.unusable
	}
	defer b.contain("Apply", &err)
	b.world.AdoptNative()

	if batch.SetWorld {
		b.world.SetSettings(batch.World)
	}

	for _, id := range batch.DestroyJoints {
		b.world.Joints.Remove(&b.joints.take(id).sim)
	}
	b.destroyShapes(batch.DestroyShapes, out)
	for _, id := range batch.DestroyBodies {
		b.destroyBody(id)
	}

	for i := range batch.CreateBodies {
		b.createBody(&batch.CreateBodies[i])
	}
	for i := range batch.EditBodies {
		edit := &batch.EditBodies[i]
		b.editBody(b.bodies.get(edit.ID), &edit.Body, edit.Changed)
	}
	for i := range batch.CreateShapes {
		b.createShape(&batch.CreateShapes[i])
	}
	for i := range batch.EditShapes {
		edit := &batch.EditShapes[i]
		b.world.EditShape(b.shapes.get(edit.ID), &edit.Shape, edit.Changed)
	}
	for i := range batch.CreateJoints {
		b.createJoint(&batch.CreateJoints[i])
	}
	for i := range batch.EditJoints {
		b.editJoint(&batch.EditJoints[i])
	}
	for _, reaction := range batch.Reactions {
		b.joints.get(reaction.ID).sim.StartFrom(reaction.Force, reaction.Torque)
	}

	for _, target := range batch.Targets {
		b.setTarget(target)
	}
	for _, impulse := range batch.Impulses {
		b.addImpulse(impulse)
	}
	for _, force := range batch.Forces {
		b.addForce(force)
	}

	b.world.EndBatch()
	return nil
}

func (s *scene) createShape(def *driver.Shape) {
	created := &sim.Shape{Shape: *def}
	s.shapes.add(def.ID, created)
	s.world.AddShape(created, &s.bodies.get(def.Body).Body)
}

func (s *scene) destroyShapes(ids []driver.ShapeID, out *driver.Results) {
	for _, id := range ids {
		s.world.RemoveShape(s.shapes.take(id))
	}
	if len(ids) > 0 {
		out.Ended = s.world.EndOrphans(s.shapes.has, out.Ended)
	}
}
