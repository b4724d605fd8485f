package rendertest

import (
	"image"
	"image/color"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Colours, as 0xRRGGBB.
const (
	black, white     = 0x000000, 0xffffff
	red, green, blue = 0xff0000, 0x00ff00, 0x0000ff
	amber, slate     = 0xf2a541, 0x304860
)

func rgb(hex uint32) color.NRGBA  { return gallery.RGB(hex) }
func rgba(hex uint32) color.NRGBA { return gallery.RGBA(hex) }

// hue returns a colour unlike that for the numbers near i.
func hue(i int) uint32 { return uint32(i+1) * 0x5b3797 & white }

// at returns an opaque, upright instance at rest.
func at(x, y float64, hex uint32) driver.Instance { return gallery.At(x, y, 0, rgb(hex)) }

func flagged(in driver.Instance, flags driver.Flags) driver.Instance {
	in.Flags |= flags
	return in
}

func scaling(x, y float32) driver.Affine {
	return driver.Affine{X: driver.Point{X: x}, Y: driver.Point{Y: y}}
}

// quarterTurns returns the eight ways to lay a square tile.
func quarterTurns() (ways []driver.Affine) {
	for _, x := range []driver.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
		ways = append(ways, driver.Affine{X: x, Y: driver.Point{X: -x.Y, Y: x.X}}, driver.Affine{X: x, Y: driver.Point{X: x.Y, Y: -x.X}})
	}
	return ways
}

func wholeScreen() driver.Viewport { return driver.Viewport{Width: screenWidth, Height: screenHeight} }

// ell returns a concave outline without symmetry, 30 by 24, of area 528.
func ell() []geom.Vec2 {
	return []geom.Vec2{{X: -15, Y: -12}, {X: 15, Y: -12}, {X: 15}, {X: -1}, {X: -1, Y: 12}, {X: -15, Y: 12}}
}

type specimen struct {
	name  string
	shape geom.Shape
}

// specimens returns a shape of each kind, within 20 of the origin.
func specimens() []specimen {
	return []specimen{
		{"box", geom.Box(30, 20)},
		{"circle", geom.Circle(13)},
		{"wide capsule", geom.Capsule(32, 16)},
		{"tall capsule", geom.Capsule(16, 30)},
		{"polygon", geom.Polygon(ell()...)},
		{"chain", geom.Chain(ell()[:5]...)},
		{"loop", geom.Loop(ell()...)},
		{"line", geom.Segment(geom.V(14, -9), geom.V(-11, 12))},
	}
}

// mosaic returns an image whose texels all differ from their neighbours. Its
// lower half is translucent.
func mosaic(width, height int) *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			c := rgb(hue(x + 17*y))
			if 2*y >= height {
				c.A = 160
			}
			m.Set(x, y, c)
		}
	}
	return m
}

func partOf(m *image.RGBA, r image.Rectangle) *image.RGBA { return m.SubImage(r).(*image.RGBA) }

// cover draws a texture over the whole screen.
func (s *studio) cover(draw driver.Draw, tint color.NRGBA) {
	in := flagged(gallery.At(screenWidth/2, screenHeight/2, 0, tint), driver.Textured)
	s.Draw(draw, s.Transient(geom.Box(screenWidth, screenHeight), in))
}

// landmarks draws three shapes that tell left from right and up from down, around (48, 32).
func (s *studio) landmarks() []driver.Index {
	outlined := at(70, 44, green)
	outlined.Stroke = 3
	list := []driver.Index{
		s.Retain(geom.Polygon(ell()...), at(30, 36, amber)),
		s.Retain(geom.Box(18, 14), outlined),
		s.Transient(geom.Circle(7), at(62, 18, blue)),
	}
	s.Draw(driver.Draw{}, list...)
	return list
}
