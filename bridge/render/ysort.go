package render

import "math"

// YSort is the component that draws its entity over those of the same order that are higher up in
// the world, as a top-down or isometric game needs. It goes by where the entity is drawn, so give a
// sprite a [Sprite.Pivot] at its feet, or set Offset. Those of the order without it lie beneath.
//
// It holds for all that the entity draws. Each row of a tile layer is sorted by itself.
type YSort struct {
	// Offset is added to the entity's y, in metres.
	Offset float64
	// WithParent takes the parent's y, with any Offset that it has, in place of the entity's own, so that
	// nothing comes between the parts of one figure. Of equals, the younger entity is on top.
	WithParent bool
}

// depth orders the commands of one order. It is 0 for those that are not sorted.
type depth = uint32

// depthAt falls as y rises: it is the bits of -y, arranged to compare as the numbers do.
func depthAt(y float64) depth {
	bits := math.Float32bits(float32(0 - y))
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}
