package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// roots holds the columns of a batch of bodies without parents. Most of what moves
// in a step is such a body, and it can be placed with no lookup, sine or cosine:
// its local map is its scale, and its World holds the axes of its later pose.
type roots struct {
	motions []transform.Motion // nil if the batch is of another kind
	locals  []transform.Transform
}

func (s *source) rootsOf(batch ecs.Batch) roots {
	if motions := s.motions.Of(batch); motions != nil && s.hasParent.Of(batch) == nil {
		return roots{motions, s.locals.Of(batch)}
	}
	return roots{}
}

// simulated reports whether the i-th is drawn on its way to where its World has it, all within range.
func (r *roots) simulated(i int, placed *transform.World) bool {
	m, scale := &r.motions[i], r.locals[i].Scale
	from, to, turns := m.From.Position, m.To.Position, geom.V(m.From.Rotation, m.To.Rotation)
	return placed.Interpolated() && m.Mode == transform.MotionSimulated &&
		from.Dot(from)+to.Dot(to)+turns.Dot(turns)+scale.Dot(scale) <= maxLength*maxLength
}

// place writes the i-th one's placement into an instance, and reports whether that changed it.
func (r *roots) place(i int, in *driver.Instance) bool {
	m, scale := &r.motions[i], driver.PointOf(r.locals[i].Scale)
	if r.locals[i].Scale == (geom.Vec2{}) {
		scale = driver.Point{X: 1, Y: 1}
	}
	turns := wholeTurns(m.To.Rotation)
	from := driver.Pose{X: float32(m.From.Position.X), Y: float32(m.From.Position.Y), Rotation: float32(m.From.Rotation - turns)}
	to := driver.Pose{X: float32(m.To.Position.X), Y: float32(m.To.Position.Y), Rotation: float32(m.To.Rotation - turns)}
	x, y := driver.Point{X: scale.X}, driver.Point{Y: scale.Y}
	if in.To == to && in.From == from && in.Local.X == x && in.Local.Y == y && in.Local.Origin == (driver.Point{}) {
		return false
	}
	in.From, in.To, in.Local.X, in.Local.Y, in.Local.Origin = from, to, x, y, driver.Point{}
	return true
}

// rootBounds is sweptBounds for an instance that roots placed.
func rootBounds(in *driver.Instance, placed *transform.World) geom.Rect {
	turn := math.Abs(float64(in.To.Rotation - in.From.Rotation))
	if turn >= slightTurn {
		return sweptBounds(in)
	}
	center, u, v := frameOf(in, placed.X, placed.Y)
	return nudgedBounds(in, center, u, v, turn)
}

func (s *source) placeRoot(row uint32, r *roots, i int, placed *transform.World) {
	if row == noRow {
		return
	}
	t := s.table
	o, in := t.objects.At(row), t.instances.At(row)
	switch changed := r.place(i, in); {
	case o.ordinary() && changed:
		t.dirty.add(row)
		t.setBounds(row, o.layers, rootBounds(in, placed))
	case changed || o.state&unplaced != 0:
		t.placementChanged(row)
	}
}
