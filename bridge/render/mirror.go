package render

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Mirror takes the descriptions of a batch of components. Give each of them one,
// by its place i in the batch: Retain, Bound, Everywhere or Reject. The bridge
// keeps the description, moves it with the entity, culls it, and drops it when
// the component goes. A Mirror is valid only during the call that was given it.
type Mirror struct {
	*host
	table     *table
	component string
	entities  []ecs.Entity
	rows      []uint32
	modified  bool // the batch has some of the modifiers
}

// Entity returns the entity that has the i-th component.
func (m *Mirror) Entity(i int) ecs.Entity { return m.entities[i] }

// Retain describes the component as a sprite, which gives it its bounds. The
// backend keeps a drawable's sprite, so [Seen.DrawRetained] sends only an index.
// An invalid sprite is rejected under the name of its own field.
func (m *Mirror) Retain(i int, s *Sprite) {
	l := appearance{stroke: float32(s.Outline), color: s.Color.NRGBA(), blend: s.Blend, order: int32(s.Order), layers: s.Layers}
	switch {
	case m.rows[i] == noRow:
	case !(s.Outline >= 0 && s.Outline <= maxLength):
		m.Reject(i, "Outline", s.Outline, wantLength)
	case int(l.order) != s.Order:
		m.Reject(i, "Order", s.Order, wantOrder)
	case s.Blend > BlendMultiply:
		m.Reject(i, "Blend", s.Blend, "be alpha, add or multiply")
	case s.Blend != BlendAlpha && !m.Needs(i, driver.CapBlend):
	case !inRange(s.Pivot):
		m.Reject(i, "Pivot", s.Pivot, wantRange)
	case !m.setModifiers(i, &l):
	case m.setShape(i, s, &l): // last, since it may load a texture and store points
		m.table.describe(m.rows[i], &l)
	}
}

// setShape gives l a sprite's texture and geometry, or rejects the sprite.
func (m *Mirror) setShape(i int, s *Sprite, l *appearance) (ok bool) {
	aspect := 1.0
	if s.Texture != "" {
		if aspect, ok = m.setTexture(i, s, l); !ok {
			return false
		}
	}
	if m.modified && !m.setPattern(i, s, l) {
		return false
	}
	shape := movedShape{Shape: s.Shape}
	if shape.Kind() == geom.KindNone {
		shape.Shape = geom.Box(aspect, 1)
	}
	if s.Pivot != (geom.Vec2{}) {
		shape.by = s.pivotOffset(shape.Shape)
	}
	return m.setGeometry(i, &shape, &l.geometry)
}

// Bound describes the component by a rectangle in its entity's space, plus a
// margin in metres that the entity's scale does not change.
func (m *Mirror) Bound(i int, bounds geom.Rect, margin float64, layers Layers) {
	switch {
	case m.rows[i] == noRow:
	case !inRange(bounds.Min) || !inRange(bounds.Max) || !bounds.Overlaps(bounds):
		m.Reject(i, "bounds", bounds, "run from Min to Max within ±"+maxLengthText)
	case !(margin >= 0 && margin <= maxLength):
		m.Reject(i, "margin", margin, wantLength)
	default:
		// An instance that draws nothing is bounded like a line of this width.
		box := geometry{min: driver.PointOf(bounds.Min), max: driver.PointOf(bounds.Max)}
		m.describeShapeless(i, &appearance{geometry: box, stroke: float32(2 * margin), layers: layers})
	}
}

// Everywhere describes a component that every viewer of the layers sees.
func (m *Mirror) Everywhere(i int, layers Layers) {
	if m.rows[i] != noRow {
		m.describeShapeless(i, &appearance{state: boundless, layers: layers})
	}
}

func (m *Mirror) describeShapeless(i int, l *appearance) {
	if l.state |= shapeless; m.setModifiers(i, l) {
		m.table.describe(m.rows[i], l)
	}
}

// Reject leaves the component out until it is described again, and reports an
// [ecs.FieldError] unless it is already out for that field. The text of want
// completes "it must ...".
func (m *Mirror) Reject(i int, field string, value any, want string) {
	m.rejectFor(i, m.component, flaw{field, value, want})
}

// Needs reports whether the backend has the features that the component uses. If
// not, the component is left out, and reported with an [errors.ErrUnsupported].
func (m *Mirror) Needs(i int, features driver.Capability) bool {
	lacking := features &^ m.info.Capabilities
	if lacking != 0 && m.exclude(i, "the backend") {
		m.report(fmt.Errorf("%s: %s needs %v, which the %s renderer lacks: %w",
			m.world.Describe(m.entities[i]), m.component, lacking, m.info.Name, errors.ErrUnsupported))
	}
	return lacking == 0
}

// exclude leaves a component out, and reports whether the reason is a new one.
func (m *Mirror) exclude(i int, reason string) bool {
	row := m.rows[i]
	if row == noRow {
		return false
	}
	m.table.undescribe(row)
	last, known := m.table.rejected[row]
	m.table.rejected[row] = reason
	return !known || last != reason
}

// setGeometry sets f to a shape's geometry, or rejects the shape.
func (m *Mirror) setGeometry(i int, shape *movedShape, f *geometry) bool {
	switch shape.Kind() {
	case geom.KindBox:
		f.kind = driver.KindBox
	case geom.KindCircle:
		f.kind = driver.KindCircle
	case geom.KindCapsule:
		f.kind = driver.KindCapsule
	default:
		return m.setPointGeometry(i, *shape, f)
	}
	size := shape.Size()
	if !(size.X > 0 && size.X <= maxLength && size.Y > 0 && size.Y <= maxLength) {
		m.Reject(i, "Shape", shape.Shape, wantSize)
		return false
	}
	f.min, f.max = driver.PointOf(shape.by.Sub(size.Mul(0.5))), driver.PointOf(shape.by.Add(size.Mul(0.5)))
	return true
}

func (m *Mirror) setPointGeometry(i int, shape movedShape, f *geometry) (ok bool) {
	if *f, ok = m.table.points.geometries[shape]; ok {
		return true
	}
	if want := pointsWant(shape.Shape); want != "" {
		m.Reject(i, "Shape", shape.Shape, want)
		return false
	}
	if shape.Kind() == geom.KindSegment {
		*f = geometryOf(shape)
		return true
	}
	limit := m.info.Limits.Points
	if *f, ok = m.table.points.store(shape, limit); !ok {
		m.Reject(i, "Shape", shape.Shape, fmt.Sprintf("fit, with all other shapes, in the %d points that the %s renderer holds", limit, m.info.Name))
	}
	return ok
}
