package visibility

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

type outline uint8

const (
	nowhere outline = iota
	upright
	turned
	round
)

// Volume is the area that a viewer or a query covers. The zero Volume covers
// nothing, and so does one made from a NaN, a negative size, or a centre or
// rotation that is not finite.
type Volume struct {
	bounds  geom.Rect
	center  geom.Vec2
	axis    geom.Vec2 // where a turned box's width points
	half    geom.Vec2 // half a turned box's size, or a circle's radius twice
	outline outline
}

// Region returns the volume that covers r.
func Region(r geom.Rect) Volume {
	if !ordered(r) {
		return Volume{}
	}
	return Volume{outline: upright, bounds: r}
}

// Box returns a rectangle of the given full size, turned about its centre.
func Box(center, size geom.Vec2, rotation float64) Volume {
	sin, cos := math.Sincos(rotation)
	axis, half := geom.V(cos, sin), size.Mul(0.5)
	if !center.Finite() || !axis.Finite() || !(size.X >= 0 && size.Y >= 0) {
		return Volume{}
	}
	if sin == 0 {
		return Region(geom.RectAround(center, size))
	}
	sin, cos = math.Abs(sin), math.Abs(cos)
	extent := geom.V(cos*size.X+sin*size.Y, sin*size.X+cos*size.Y)
	// A finite half size keeps infinite bounds from passing as covered.
	half = geom.V(min(half.X, math.MaxFloat64), min(half.Y, math.MaxFloat64))
	return Volume{outline: turned, bounds: geom.RectAround(center, extent), center: center, axis: axis, half: half}
}

// Circle returns a disc.
func Circle(center geom.Vec2, radius float64) Volume {
	if !center.Finite() || !(radius >= 0) {
		return Volume{}
	}
	half := geom.V(radius, radius)
	return Volume{outline: round, bounds: geom.RectAround(center, half.Mul(2)), center: center, half: half}
}

// Bounds returns the smallest rectangle that holds v, and false if v covers nothing.
func (v Volume) Bounds() (geom.Rect, bool) { return v.bounds, v.outline != nowhere }

// Shape returns v as a box or a circle at a pose, for drawing it. It returns
// false if v covers nothing or is infinitely large.
func (v Volume) Shape() (geom.Shape, geom.Pose, bool) {
	size := v.bounds.Size()
	switch {
	case v.outline == nowhere || !size.Finite():
		return geom.Shape{}, geom.Pose{}, false
	case v.outline == round:
		return geom.Circle(v.half.X), geom.Pose{Position: v.center}, true
	case v.outline == turned:
		return geom.Box(2*v.half.X, 2*v.half.Y), geom.Pose{Position: v.center, Rotation: v.axis.Angle()}, true
	}
	return geom.Box(size.X, size.Y), geom.Pose{Position: v.bounds.Center()}, true
}

// Overlaps reports whether v and r share a point.
func (v Volume) Overlaps(r geom.Rect) bool {
	return v.outline != nowhere && ordered(r) && v.bounds.Overlaps(r) && (v.outline == upright || v.reaches(r))
}

// reaches finishes the overlap test of a turned box or a circle, whose bounds
// are known to overlap r. Every step is monotonic even after rounding, so a
// rectangle passes whenever one inside it does, and pruning a tree by it is
// exact. The conversions forbid fused multiply-adds, which could differ between
// inlined copies.
func (v *Volume) reaches(r geom.Rect) bool {
	low, high := r.Min.Sub(v.center), r.Max.Sub(v.center)
	if v.outline == round {
		x, y := max(low.X, -high.X, 0), max(low.Y, -high.Y, 0)
		return float64(x*x)+float64(y*y) <= v.half.X*v.half.X
	}
	return withinSlab(low, high, v.axis, v.half.X) && withinSlab(low, high, v.axis.Perp(), v.half.Y)
}

// withinSlab reports whether the rectangle from low to high comes within half of
// the origin, measured along axis.
func withinSlab(low, high, axis geom.Vec2, half float64) bool {
	if axis.X < 0 {
		low.X, high.X = high.X, low.X
	}
	if axis.Y < 0 {
		low.Y, high.Y = high.Y, low.Y
	}
	return float64(low.X*axis.X)+float64(low.Y*axis.Y) <= half &&
		float64(high.X*axis.X)+float64(high.Y*axis.Y) >= -half
}

// reachesAll reports whether every rectangle inside r passes reaches. Turning r
// inside out makes that test look at the farthest corner instead of the nearest.
func (v *Volume) reachesAll(r geom.Rect) bool {
	return v.reaches(geom.Rect{Min: r.Max, Max: r.Min})
}

// ordered reports whether r is free of NaN and not inside out.
func ordered(r geom.Rect) bool { return r.Min.X <= r.Max.X && r.Min.Y <= r.Max.Y }
