package physics

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/ecs/geom"
)

// setShapes gives the collider one shape like template for each piece. It edits
// the shapes that are there, so that their contacts carry on.
func (m *colliderMirror) setShapes(c *colliderRecord, template *driver.Shape, pieces []driver.Geometry) {
	m.destroyShapes(c, len(pieces))
	for i := range pieces {
		template.Geometry = pieces[i]
		if i < len(c.shapes) {
			m.editShape(c.shapes[i], template)
			continue
		}
		c.shapes = append(c.shapes, m.createShape(c, template, contacts.Piece))
	}
}

// setBounds gives a terrain's collider its one shape.
func (m *colliderMirror) setBounds(c *colliderRecord, bounds *driver.Shape) {
	if len(c.shapes) > 0 {
		m.editShape(c.shapes[0], bounds)
		return
	}
	c.shapes = append(c.shapes, m.createShape(c, bounds, contacts.TerrainBounds))
	m.bodies.shapesChanged(c.body)
}

func (m *colliderMirror) createShape(c *colliderRecord, shape *driver.Shape, role contacts.Role) driver.ShapeID {
	id, s := m.shapes.Add()
	s.Collider, s.Role, s.Shape, s.ID = c.entity, role, *shape, id
	m.batch.CreateShapes = append(m.batch.CreateShapes, s.Shape)
	return id
}

func (m *colliderMirror) editShape(id driver.ShapeID, to *driver.Shape) {
	s := &m.shapes.At(id).Shape
	changed := update(&s.Geometry, to.Geometry, driver.FieldGeometry) |
		update(&s.Sensor, to.Sensor, driver.FieldSensor) |
		update(&s.Filter, to.Filter, driver.FieldFilter) |
		update(&s.Material, to.Material, driver.FieldMaterial) |
		update(&s.OneWay, to.OneWay, driver.FieldOneWay)
	if changed != 0 {
		m.batch.EditShapes = append(m.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: *s})
	}
}

// destroyShapes destroys all but the first keep of the collider's shapes.
func (m *colliderMirror) destroyShapes(c *colliderRecord, keep int) {
	if len(c.shapes) <= keep {
		return
	}
	if c.terrain != nil {
		m.terrains.drop(c)
	}
	m.retireShapes(c.shapes[keep:]...)
	c.shapes = c.shapes[:keep]
	m.bodies.shapesChanged(c.body)
}

func (m *colliderMirror) retireShapes(ids ...driver.ShapeID) {
	for _, id := range ids {
		m.shapes.Retire(id)
	}
	m.batch.DestroyShapes = append(m.batch.DestroyShapes, ids...)
}

// forgetDestroyed clears the ids of the shapes that the batch has destroyed, so that a stale record can be told from a live one.
func (m *colliderMirror) forgetDestroyed() {
	for _, id := range m.batch.DestroyShapes {
		m.shapes.At(id).ID = 0
	}
}

// driverShape returns what all the collider's shapes have in common.
func (c *Collider) driverShape(toBody geom.Affine) driver.Shape {
	shape := driver.Shape{
		Sensor:   c.Sensor,
		Filter:   driver.Filter{Layers: uint32(cmp.Or(c.Layers, DefaultLayer)), Mask: uint32(^c.Ignore), Group: c.Group},
		Material: driver.Material{Friction: c.Friction, Restitution: c.Restitution, SurfaceSpeed: c.SurfaceSpeed},
	}
	if c.OneWay {
		// The normal of the top side, which under a shear is not the y axis.
		shape.OneWay = toBody.X.Perp().Mul(toBody.Det()).Unit()
	}
	return shape
}
