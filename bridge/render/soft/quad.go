package soft

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// paintQuad paints the pixels of an area whose samples lie between a box's corners. It follows each
// side from its upper end, so that two boxes with a side in common part every row at the same pixel.
func (p *painter) paintQuad(area image.Rectangle) {
	const sample = 0.5 + raster.Nudge
	corners := &p.figure.Corners
	column := func(x float64) int { return int(clamp(math.Ceil(x-sample), float64(area.Min.X), float64(area.Max.X))) }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		left, right := area.Max.X, area.Min.X
		for i, upper := range corners {
			lower := corners[(i+1)%len(corners)]
			if lower.Y < upper.Y {
				upper, lower = lower, upper
			}
			if at := float64(y) + sample; upper.Y <= at && at < lower.Y {
				x := column(upper.X + (at-upper.Y)/(lower.Y-upper.Y)*(lower.X-upper.X))
				left, right = min(left, x), max(right, x)
			}
		}
		if left < right {
			p.paintRun(row(p.target, y, left, right), geom.V(float64(left)+0.5, float64(y)+0.5), whole)
		}
	}
}
