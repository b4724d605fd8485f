package soft

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func isWatertight(in *driver.Instance) bool {
	const both = driver.HardEdges | driver.Watertight
	return in.Flags&both == both && in.Kind == driver.KindBox && in.Stroke == 0 && in.Corner == 0
}

// paintQuad paints the pixels of an area whose samples lie between a box's corners. It follows each
// side from its upper end, so that two boxes with a side in common part every row at the same pixel.
func (p *painter) paintQuad(in *driver.Instance, toPixels geom.Affine, area image.Rectangle) {
	const sample = 0.5 + hardEdgeNudge
	low, high := in.Min.Vec2(), in.Max.Vec2()
	corners := [...]geom.Vec2{toPixels.Apply(low), toPixels.Apply(geom.V(high.X, low.Y)), toPixels.Apply(high), toPixels.Apply(geom.V(low.X, high.Y))}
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
