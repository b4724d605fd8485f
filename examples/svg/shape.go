package svg

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// drawShape writes one instance as a <path>. Its points are in pixels, because an
// SVG transform would stretch the stroke along with the shape.
func (r *Renderer) drawShape(in *driver.Instance, points []driver.Point, view geom.Affine, alpha float64) {
	toPixels := view.Mul(in.Placement(alpha))
	if !toPixels.Finite() || toPixels.Det() == 0 {
		return
	}
	r.path.trace(in, points, toPixels)
	paint := fmt.Sprintf("#%02x%02x%02x", in.Color.R, in.Color.G, in.Color.B)
	stroke, thick := strokeWidth(in, view), thickness(in, toPixels)

	switch {
	case in.Kind == driver.KindLine || in.Kind == driver.KindChain || in.Kind == driver.KindLoop:
		r.printf(`<path fill="none" stroke="%s" stroke-width="%.3f"`, paint, stroke)
	case thick < 1:
		// A stroke makes up what it lacks of a pixel, so that it stays visible.
		r.printf(`<path fill="%s" stroke="%[1]s" stroke-width="%.3f"`, paint, 1-thick)
	case in.Stroke > 0:
		// An outline lies inside the edge and a stroke astride it: clip off the outer half.
		r.clips++
		r.printf(`<clipPath id="c%d"><path d="%s"/></clipPath>`+"\n", r.clips, r.path.data)
		r.printf(`<path fill="none" stroke="%s" stroke-width="%.3f" clip-path="url(#c%d)"`, paint, 2*stroke, r.clips)
	default:
		r.printf(`<path fill="%s"`, paint)
	}
	if in.Color.A < 255 {
		r.printf(` opacity="%.3f"`, float64(in.Color.A)/255)
	}
	if in.Flags&driver.HardEdges != 0 {
		r.printf(` shape-rendering="crispEdges"`)
	}
	r.printf(` d="%s"/>`+"\n", r.path.data)
}

// strokeWidth returns the instance's stroke in pixels, which is at least one.
func strokeWidth(in *driver.Instance, view geom.Affine) float64 {
	width := float64(in.Stroke)
	if in.Flags&driver.PixelStroke == 0 {
		width *= math.Sqrt(math.Abs(view.Det()))
	}
	return max(width, 1)
}

// thickness returns how many pixels the instance's bounds measure where they are thinnest.
func thickness(in *driver.Instance, toPixels geom.Affine) float64 {
	size := in.Max.Vec2().Sub(in.Min.Vec2())
	across, up := toPixels.X.Mul(size.X), toPixels.Y.Mul(size.Y)
	return math.Abs(across.Cross(up)) / max(across.Len(), up.Len())
}
