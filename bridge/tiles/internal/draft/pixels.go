package draft

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Vec converts a point or a size in whole pixels.
func Vec(p image.Point) geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

// Times multiplies axis by axis. The conversions keep a later sum from being fused
// with a product, so that a level loads to the same bits on every processor.
func Times(a, b geom.Vec2) geom.Vec2 { return geom.V(float64(a.X*b.X), float64(a.Y*b.Y)) }

// Region converts a rectangle of an image, whose place and size must fit 16 bits.
func Region(r image.Rectangle) render.Region {
	return render.Region{X: uint16(r.Min.X), Y: uint16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
}
