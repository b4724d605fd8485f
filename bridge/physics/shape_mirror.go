package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// shapeView is what the bridge knows of a shape that the backend has named.
type shapeView struct {
	*driver.Shape // its exact geometry in its body's space, its filter and so on
	collider      ecs.Entity
	// owner is the entity with the Body, or the collider itself if there is none.
	owner ecs.Entity
	// pose places the geometry in the world, where the backend has it now.
	pose geom.Pose
}

// shape looks up a shape by its id. One that a push destroyed can be looked up
// until the next push, which is long enough to read the results of Apply. It only
// reads, so any number of goroutines may call it between passes.
func (b *Bridge) shape(id driver.ShapeID) shapeView {
	s := &b.shapes.Rows[id]
	r := &b.bodies.Rows[s.Body]
	return shapeView{Shape: &s.Shape, collider: s.Collider, owner: r.entity, pose: r.Pose}
}

// setShapes gives the collider one shape like template for each piece. It edits
// the shapes that are there, so that their contacts carry on.
func (b *Bridge) setShapes(c *colliderRecord, template *driver.Shape, pieces []driver.Geometry) {
	b.destroyShapes(c, len(pieces))
	for i := range pieces {
		template.Geometry = pieces[i]
		if i < len(c.shapes) {
			b.editShape(c.shapes[i], template)
			continue
		}
		id, s := b.shapes.Add()
		s.Collider, s.Shape, s.ID = c.entity, *template, id
		c.shapes = append(c.shapes, id)
		b.batch.CreateShapes = append(b.batch.CreateShapes, s.Shape)
	}
}

func (b *Bridge) editShape(id driver.ShapeID, to *driver.Shape) {
	s := &b.shapes.Rows[id].Shape
	changed := update(&s.Geometry, to.Geometry, driver.FieldGeometry) |
		update(&s.Sensor, to.Sensor, driver.FieldSensor) |
		update(&s.Filter, to.Filter, driver.FieldFilter) |
		update(&s.Material, to.Material, driver.FieldMaterial) |
		update(&s.OneWay, to.OneWay, driver.FieldOneWay)
	if changed != 0 {
		b.batch.EditShapes = append(b.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: *s})
	}
}

// destroyShapes destroys all but the first keep of the collider's shapes.
func (b *Bridge) destroyShapes(c *colliderRecord, keep int) {
	if len(c.shapes) <= keep {
		return
	}
	for _, id := range c.shapes[keep:] {
		b.shapes.Retire(id)
	}
	b.batch.DestroyShapes = append(b.batch.DestroyShapes, c.shapes[keep:]...)
	c.shapes = c.shapes[:keep]
	b.reweigh(c.body)
}

// reweigh notes that a body's shapes have changed.
func (b *Bridge) reweigh(id driver.BodyID) {
	r := &b.bodies.Rows[id]
	r.reweigh = true
	b.touch(r)
}
