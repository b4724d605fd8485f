package svg

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

// drawShape writes one instance as a <path>. Its points are in pixels, because an
// SVG transform would stretch the stroke along with the shape.
func (r *Renderer) drawShape(in *driver.Instance, points []driver.Point, f *raster.Figure) {
	r.path.trace(in.Kind, points, f)
	paint := fmt.Sprintf("#%02x%02x%02x", in.Color.R, in.Color.G, in.Color.B)
	switch {
	case f.LineHalf > 0:
		r.printf(`<path fill="none" stroke="%s" stroke-width="%.3f"`, paint, 2*f.LineHalf)
	case f.Outline > 0:
		// An outline lies inside the edge and a stroke astride it: clip off the outer half.
		r.clips++
		r.printf(`<clipPath id="c%d"><path d="%s"/></clipPath>`+"\n", r.clips, r.path.data)
		r.printf(`<path fill="none" stroke="%s" stroke-width="%.3f" clip-path="url(#c%d)"`, paint, 2*f.Outline, r.clips)
	default:
		r.printf(`<path fill="%s"`, paint)
	}
	if in.Color.A < 255 {
		r.printf(` opacity="%.3f"`, float64(in.Color.A)/255)
	}
	if f.Hard {
		r.printf(` shape-rendering="crispEdges"`)
	}
	r.printf(` d="%s"/>`+"\n", r.path.data)
}
