package arcade

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Apply carries out a batch in the order of its fields. It checks nothing: the
// bridge sends only valid numbers, live ids and declared features.
func (e *Engine) Apply(batch *driver.Batch, out *driver.Results) error {
	out.Reset()
	if batch.SetWorld {
		e.world = batch.World
	}
	e.destroy(batch, out)
	for _, created := range batch.CreateBodies {
		slot(&e.bodies, created.ID).set(created)
	}
	for _, edit := range batch.EditBodies {
		e.bodies[edit.ID].edit(edit)
	}
	for _, created := range batch.CreateShapes {
		*slot(&e.shapes, created.ID) = created
	}
	for _, edit := range batch.EditShapes {
		e.shapes[edit.ID] = edit.Shape
	}
	for _, target := range batch.Targets {
		if b := &e.bodies[target.Body]; b.Type == driver.KinematicBody {
			b.course = course{active: true, to: target.Pose.Position, steps: target.Steps}
		}
	}
	for _, impulse := range batch.Impulses {
		e.bodies[impulse.Body].kick(impulse.Linear)
	}
	for _, force := range batch.Forces {
		b := &e.bodies[force.Body]
		b.load = b.load.Add(force.Linear)
	}
	return nil
}

// destroy ends the contacts of the destroyed shapes at once, because the same batch
// may give their ids to new ones.
func (e *Engine) destroy(batch *driver.Batch, out *driver.Results) {
	for _, id := range batch.DestroyShapes {
		e.shapes[id] = driver.Shape{}
	}
	for _, id := range batch.DestroyBodies {
		e.bodies[id] = body{}
	}
	e.contacts = slices.DeleteFunc(e.contacts, func(c contact) bool {
		gone := e.shapes[c.A].ID == 0 || e.shapes[c.B].ID == 0
		if gone {
			out.Ended = append(out.Ended, c.Pair)
		}
		return gone
	})
}

func (b *body) set(record driver.Body) {
	b.Body = record
	b.Asleep = false // nothing sleeps here
	if b.Type == driver.StaticBody {
		b.stop()
	}
}

// edit takes over the whole record, but for a pose or velocity that it does not
// name. Those are the engine's own.
func (b *body) edit(edit driver.BodyEdit) {
	if b.course.active && edit.Changed.HasAny(driver.FieldType|driver.FieldPose|driver.FieldVelocity) {
		b.stop()
	}
	if !edit.Changed.HasAny(driver.FieldPose) {
		edit.Pose = b.Pose
	}
	if !edit.Changed.HasAny(driver.FieldLinearVelocity) {
		edit.Velocity = b.Velocity
	}
	b.set(edit.Body)
}

func (b *body) stop() { b.Velocity, b.course = driver.Velocity{}, course{} }

// slot returns the row for an id, and grows the table to reach it.
func slot[Row any, ID ~uint32](table *[]Row, id ID) *Row {
	if missing := int(id) + 1 - len(*table); missing > 0 {
		*table = append(*table, make([]Row, missing)...)
	}
	return &(*table)[id]
}
