package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Shape is the one or more fixtures that the caller knows by one id.
type Shape struct {
	driver.Shape
	body     *Body
	fixtures []fixture
}

// ShapeOf returns the shape that one of the port's fixtures is part of.
func ShapeOf(native *b2.B2Fixture) *Shape { return fixtureOf(native).shape }

// AddShape gives a body a shape.
func (w *World) AddShape(s *Shape, b *Body) {
	s.body = b
	w.pairs.addFixtures(s)
	if !s.Sensor {
		w.Awake.Disturb(b)
	}
}

// RemoveShape destroys a shape. Call EndOrphans before its id is used again.
func (w *World) RemoveShape(s *Shape) {
	w.past.keepShape(s)
	w.Awake.disturbBy(s)
	w.pairs.removeFixtures(s)
}

// EditShape takes over the fields that changed.
func (w *World) EditShape(s *Shape, to *driver.Shape, changed driver.ShapeFields) {
	w.past.keepShape(s)
	if changed == driver.FieldGeometry && to.Geometry.Kind == driver.KindSegment && s.Geometry.SameOutline(&to.Geometry) {
		s.Geometry = to.Geometry
		s.copyNeighbours()
		return
	}
	w.Awake.disturbBy(s)
	if changed.HasAny(driver.FieldFilter) {
		s.Filter = to.Filter
	}
	if changed.HasAny(driver.FieldMaterial) {
		s.Material = to.Material
	}
	if changed.HasAny(driver.FieldOneWay) {
		s.OneWay = to.OneWay
	}
	for i := range s.fixtures {
		f := &s.fixtures[i]
		f.copyMaterial()
		for c := range f.allContacts {
			if changed.HasAny(driver.FieldOneWay) && c.touching {
				w.touches.retest(c)
			}
		}
		if changed.HasAny(driver.FieldFilter) {
			w.pairs.refilter(f)
		}
	}
	if changed.HasAny(driver.FieldGeometry) {
		s.Geometry = to.Geometry
	}
	if changed.HasAny(driver.FieldSensor) {
		s.Sensor = to.Sensor
		w.Awake.disturbBy(s)
	}
	if changed.HasAny(driver.FieldGeometry | driver.FieldSensor) {
		w.pairs.removeFixtures(s)
		w.pairs.addFixtures(s)
	}
}

func (s *Shape) copyNeighbours() { setNeighbours(s.fixtures[0].port.(*b2.B2EdgeShape), &s.Geometry) }
