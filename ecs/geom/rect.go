package geom

import "math"

// Rect is an axis-aligned rectangle that includes its edges.
type Rect struct{ Min, Max Vec2 }

// RectAround returns the rectangle with the given centre and full size.
func RectAround(center, size Vec2) Rect {
	half := size.Mul(0.5)
	return Rect{center.Sub(half), center.Add(half)}
}

// Center returns the middle of r.
func (r Rect) Center() Vec2 { return r.Min.Add(r.Max).Mul(0.5) }

// Size returns the full width and height of r.
func (r Rect) Size() Vec2 { return r.Max.Sub(r.Min) }

// Contains reports whether point is inside r or on its edge.
func (r Rect) Contains(point Vec2) bool { return r.Overlaps(Rect{point, point}) }

// Overlaps reports whether r and o share a point. NaN overlaps nothing.
func (r Rect) Overlaps(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

// Union returns the smallest rectangle that holds r and o.
func (r Rect) Union(o Rect) Rect {
	return Rect{
		Vec2{min(r.Min.X, o.Min.X), min(r.Min.Y, o.Min.Y)},
		Vec2{max(r.Max.X, o.Max.X), max(r.Max.Y, o.Max.Y)},
	}
}

// Grow returns r with margin added on every side.
func (r Rect) Grow(margin float64) Rect {
	by := Vec2{margin, margin}
	return Rect{r.Min.Sub(by), r.Max.Add(by)}
}

// Transform returns the smallest rectangle that holds the image of r under a.
func (r Rect) Transform(a Affine) Rect {
	center, half := a.Apply(r.Center()), r.Size().Mul(0.5)
	reach := Vec2{
		math.Abs(a.X.X)*half.X + math.Abs(a.Y.X)*half.Y,
		math.Abs(a.X.Y)*half.X + math.Abs(a.Y.Y)*half.Y,
	}
	return Rect{center.Sub(reach), center.Add(reach)}
}
