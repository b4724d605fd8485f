package typeset

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Snapped returns the glyph's place on whole pixels, with so many in an em, for a picture with a [Cell.Shift].
// It rounds from the start of the line, so that a pixel font keeps its spacing in a line centred between two pixels.
func (p Placed) Snapped(pixels, shift float64) geom.Vec2 {
	// Halfway always goes one way, whatever the rounding errors.
	round := func(ems float64) float64 { return math.Round(ems*pixels+1e-6) / pixels }
	return geom.V(round(p.At.X-p.along)+round(p.along-shift/pixels), round(p.At.Y))
}

// coverCrisply is cover with full and empty pixels only. In place of hinting, it takes
// the shift that leaves the least grey, which puts stems on whole pixels where they can be.
func (a *Atlas) coverCrisply(key Key, cell *Cell) {
	least := math.MaxInt
	for _, shift := range [...]float64{0, 0.125, -0.125, 0.25, -0.25, 0.375, -0.375, -0.5} {
		a.cover(key, cell, shift)
		grey := 0
		for _, covered := range a.coverage {
			grey += int(min(covered, 255-covered))
		}
		if grey < least {
			cell.Shift, least = shift, grey
		}
	}
	a.cover(key, cell, cell.Shift)
	threshold(a.coverage, cell.Texels.Dx())
}

// threshold fills the pixels that are half covered, and empties the rest. A stroke that falls
// between two pixels would drop out, so it gets the one that it covers more.
func threshold(coverage []uint8, width int) {
	const half = 128
	grey := slices.Clone(coverage)
	at := func(i int) int {
		if i < 0 || i >= len(grey) {
			return 0
		}
		return int(grey[i])
	}
	peaks := func(i, step int) bool {
		before, here, after := at(i-step), at(i), at(i+step)
		return here > before && here >= after && here+max(before, after) >= half
	}
	for i := range coverage {
		if coverage[i] = 0; grey[i] >= half || peaks(i, 1) || peaks(i, width) {
			coverage[i] = 255
		}
	}
}
