package rendertest

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// sampleMipmaps is sample by the rule of [driver.Texture.Mipmaps]. A pixel spans perPixel of the region's width and height.
func (s *sheet) sampleMipmaps(region driver.Region, uv, perPixel geom.Vec2) shade {
	area := image.Rect(0, 0, int(region.Width), int(region.Height)).Add(image.Pt(int(region.X), int(region.Y)))
	if area.Empty() {
		area = image.Rect(0, 0, s.width, s.height)
	}
	width, height := float64(area.Dx()), float64(area.Dy())
	point := geom.V(float64(area.Min.X)+uv.X*width, float64(area.Max.Y)-uv.Y*height)
	read := func(level int) shade {
		for ; ; level-- {
			side := 1 << level
			texels := image.Rectangle{Min: area.Min.Add(image.Pt(side-1, side-1)).Div(side), Max: area.Max.Div(side)}
			if !texels.Empty() {
				at := point.Mul(1 / float64(side)).Sub(geom.V(float64(texels.Min.X), float64(texels.Min.Y)))
				within := driver.Region{X: uint16(texels.Min.X), Y: uint16(texels.Min.Y), Width: uint16(texels.Dx()), Height: uint16(texels.Dy())}
				return s.level(level).sample(within, geom.V(at.X/float64(texels.Dx()), 1-at.Y/float64(texels.Dy())), false)
			}
		}
	}
	level := max(math.Log2(max(perPixel.X*width, perPixel.Y*height)), 0)
	return read(int(level)).mix(read(int(level)+1), level-math.Floor(level)).stored()
}

// level returns a mipmap as the sheet now is, in which each halving may have rounded.
func (s *sheet) level(n int) *sheet {
	if n == 0 {
		return s
	}
	if s.halved == nil {
		s.halved = newSheet(s.width/2, s.height/2, tone{})
		for i := range s.halved.cells {
			x, y := i%s.halved.width, i/s.halved.width
			row := func(y int) shade { return s.at(2*x, y).mix(s.at(2*x+1, y).shade, 0.5) }
			low := 2*y + s.height%2 // rows count from the bottom, where an odd one is dropped
			s.halved.cells[i].shade = row(low).mix(row(low+1), 0.5).stored()
		}
	}
	return s.halved.level(n - 1)
}

// uvPerPixel returns how much of its region's width and height one pixel of an instance spans.
func (p *passModel) uvPerPixel(in *driver.Instance, toShape, toPixels geom.Affine) geom.Vec2 {
	uv := func(x, y float64) geom.Vec2 { return p.uvOf(in, toShape.Apply(geom.V(x, y)), toPixels) }
	right, up := uv(1, 0).Sub(uv(0, 0)), uv(0, 1).Sub(uv(0, 0))
	return geom.V(math.Hypot(right.X, up.X), math.Hypot(right.Y, up.Y))
}
