package tree

import b2 "github.com/ByteArena/box2d"

// Box is the port's bounding box. Its own methods go through math.Min and math.Max,
// which are real calls.
type Box = b2.B2AABB

// Overlap reports whether two boxes share a point.
func Overlap(a, b *Box) bool {
	return a.LowerBound.X <= b.UpperBound.X && b.LowerBound.X <= a.UpperBound.X &&
		a.LowerBound.Y <= b.UpperBound.Y && b.LowerBound.Y <= a.UpperBound.Y
}

// Contains reports whether all of inner lies in outer.
func Contains(outer, inner *Box) bool {
	return outer.LowerBound.X <= inner.LowerBound.X && inner.UpperBound.X <= outer.UpperBound.X &&
		outer.LowerBound.Y <= inner.LowerBound.Y && inner.UpperBound.Y <= outer.UpperBound.Y
}

// Union returns the least box around two.
func Union(a, b *Box) Box {
	return Box{
		LowerBound: b2.B2Vec2{X: min(a.LowerBound.X, b.LowerBound.X), Y: min(a.LowerBound.Y, b.LowerBound.Y)},
		UpperBound: b2.B2Vec2{X: max(a.UpperBound.X, b.UpperBound.X), Y: max(a.UpperBound.Y, b.UpperBound.Y)},
	}
}

// Grow returns the box with a margin on every side.
func Grow(b *Box, margin float64) Box {
	return Box{
		LowerBound: b2.B2Vec2{X: b.LowerBound.X - margin, Y: b.LowerBound.Y - margin},
		UpperBound: b2.B2Vec2{X: b.UpperBound.X + margin, Y: b.UpperBound.Y + margin},
	}
}

// Size returns width plus height, to which the chance that a query meets the box is in proportion.
func Size(b *Box) float64 { return b.UpperBound.X - b.LowerBound.X + (b.UpperBound.Y - b.LowerBound.Y) }

func unionSize(a, b *Box) float64 {
	return max(a.UpperBound.X, b.UpperBound.X) - min(a.LowerBound.X, b.LowerBound.X) +
		(max(a.UpperBound.Y, b.UpperBound.Y) - min(a.LowerBound.Y, b.LowerBound.Y))
}
