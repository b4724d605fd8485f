package svg

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// path builds the d attribute of a <path>. Its memory is used again for each shape.
type path struct {
	data     []byte
	toPixels geom.Affine
}

// trace replaces the path with the edge of an area, or the middle of a chain or loop.
func (p *path) trace(kind driver.Kind, points []driver.Point, f *raster.Figure) {
	p.data, p.toPixels = p.data[:0], f.ToPixels
	if points == nil { // circles, capsules and lines too
		p.box(geom.Rect{Min: f.Half.Neg(), Max: f.Half}, f.Corner)
	}
	for _, point := range points {
		p.lineTo(point.Vec2().Sub(f.Center))
	}
	if kind != driver.KindChain {
		p.data = append(p.data, 'Z')
	}
}

// box goes round a rectangle with rounded corners. They are Bézier curves and not
// arcs, because a curve under any affine map is the curve through the mapped points.
func (p *path) box(b geom.Rect, radius float64) {
	const bulge = 0.5523 // where the control points of a quarter circle lie
	along := geom.V(radius, 0)
	for _, corner := range [...]geom.Vec2{{X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}, b.Min} {
		from, to := corner.Sub(along), corner.Add(along.Perp())
		p.lineTo(from)
		if radius > 0 {
			p.add('C', from.Lerp(corner, bulge), to.Lerp(corner, bulge), to)
		}
		along = along.Perp()
	}
}

// lineTo starts the path at point, or extends it there.
func (p *path) lineTo(point geom.Vec2) {
	if len(p.data) == 0 {
		p.add('M', point)
	} else {
		p.add('L', point)
	}
}

func (p *path) add(command byte, points ...geom.Vec2) {
	p.data = append(p.data, command, ' ')
	for _, point := range points {
		pixel := p.toPixels.Apply(point)
		p.data = fmt.Appendf(p.data, "%.3f %.3f ", pixel.X, pixel.Y)
	}
}
