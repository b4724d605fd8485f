package rendertest

import (
	"image"
	"image/draw"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func mipmapCases() []testCase {
	cases := []testCase{
		{name: "a small picture blends the two levels around its size", run: func(s *studio) {
			s.clear(rgb(slate))
			s.dwindle(s.mipmapped(mosaic(32, 32)), driver.Region{}, 0)
			s.show()
		}},
		{name: "odd sizes, flips and regions keep their place", run: func(s *studio) {
			for _, region := range []driver.Region{{}, {X: 5, Y: 3, Width: 27, Height: 18}} {
				s.startOver()
				s.dwindle(s.mipmapped(mosaic(45, 23)), region, driver.FlipX)
				s.show()
			}
		}},
		{name: "nothing outside a region bleeds in at any size", run: func(s *studio) {
			for _, area := range []image.Rectangle{image.Rect(16, 16, 32, 32), image.Rect(7, 9, 38, 26), image.Rect(40, 1, 43, 40)} {
				s.startOver()
				atlas := image.NewRGBA(image.Rect(0, 0, 51, 43))
				draw.Draw(atlas, atlas.Rect, image.NewUniform(rgb(red)), image.Point{}, draw.Src)
				draw.Draw(atlas, area, image.NewUniform(rgb(green)), image.Point{}, draw.Src)
				s.dwindle(s.mipmapped(atlas), driver.Region{X: uint16(area.Min.X), Y: uint16(area.Min.Y), Width: uint16(area.Dx()), Height: uint16(area.Dy())}, 0)
				s.wantInk(s.show(), 0, 0, "the red around the region")
			}
		}},
		{name: "the nearest filter reads the texture itself", run: func(s *studio) {
			s.dwindle(s.mipmapped(mosaic(31, 31)), driver.Region{}, driver.Nearest)
			s.show()
		}},
		{name: "a texture that covers the viewport is reduced too", run: func(s *studio) {
			s.Frame.Width, s.Frame.Height, s.Pass().Viewport = 8, 4, driver.Viewport{Width: 8, Height: 4}
			s.Frame.Instances = []driver.Instance{{
				Kind: driver.KindBox, Local: driver.Identity(), Max: driver.Point{X: 8, Y: 4}, Color: rgb(white), Flags: driver.Textured | driver.HardEdges,
			}}
			s.Draw(driver.Draw{Texture: s.mipmapped(mosaic(48, 24))}, driver.Transient)
			s.show()
		}},
		{name: "the levels follow a patch, and go with their texture", run: func(s *studio) {
			sheet := s.mipmapped(mosaic(32, 32))
			s.dwindle(sheet, driver.Region{}, 0)
			s.show()
			s.Batch.Patches = []driver.Patch{{ID: sheet, At: image.Pt(3, 5), Pixels: image.NewRGBA(image.Rect(0, 0, 20, 9))}}
			s.show()
			s.Batch.CreateTextures = []driver.Texture{{ID: sheet, Width: 32, Height: 32, Pixels: mosaic(32, 32)}}
			s.show()
		}},
		{name: "the levels follow a pass into their texture", needs: driver.CapTargets, run: func(s *studio) {
			sheet := s.mipmapped(mosaic(32, 32))
			s.addPass(sheet, driver.Viewport{X: 3, Y: 9, Width: 20, Height: 11})
			s.clear(rgb(amber))
			s.addPass(driver.Screen, wholeScreen())
			s.dwindle(sheet, driver.Region{}, 0)
			s.show()
		}},
		{name: "a projected texture is reduced to the viewport", needs: driver.CapWater, run: func(s *studio) {
			s.Pass().Viewport = driver.Viewport{Width: 20, Height: 14}
			s.Draw(driver.Draw{Texture: s.mipmapped(mosaic(64, 32))}, s.Retain(geom.Circle(6), flagged(at(9, 7, white), driver.Textured|driver.Projected)))
			s.show()
		}},
	}
	return needing(driver.CapTextures|driver.CapMipmaps, cases)
}

func (s *studio) mipmapped(pixels *image.RGBA) driver.TextureID {
	id := s.Texture(pixels)
	s.Batch.CreateTextures[len(s.Batch.CreateTextures)-1].Mipmaps = true
	return id
}

// dwindle draws a texture ever smaller: upright in one row, and turned and squeezed in another.
func (s *studio) dwindle(texture driver.TextureID, region driver.Region, flags driver.Flags) {
	x := 0.0
	for _, side := range []float64{34, 16, 11, 7, 4, 2} {
		for row, shape := range []geom.Shape{geom.Box(side, side), geom.Box(side, 0.6*side)} {
			in := flagged(gallery.At(x+side/2, 45-31*float64(row), 0.3*float64(row), rgb(white)), driver.Textured|flags)
			in.Region = region
			s.Draw(driver.Draw{Texture: texture}, s.Retain(shape, in))
		}
		x += side + 4
	}
}
