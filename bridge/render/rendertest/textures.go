package rendertest

import (
	"image"
	"image/color"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func textureCases() []testCase {
	cases := []testCase{
		{name: "a texture is upright and filtered", run: func(s *studio) {
			s.cover(driver.Draw{Texture: s.Texture(mosaic(5, 3))}, rgb(white))
			s.show()
		}},
		{name: "regions flip and filter without reading outside", run: func(s *studio) {
			sheet, both := s.Texture(mosaic(9, 7)), driver.FlipX|driver.FlipY
			for i, flags := range []driver.Flags{0, driver.FlipX, driver.FlipY, driver.Nearest, driver.Nearest | driver.FlipX, driver.Nearest | both} {
				in := flagged(at(16+32*float64(i%3), 16+32*float64(i/3), white), driver.Textured|flags)
				in.Region = driver.Region{X: 4, Y: 1, Width: 3, Height: 4}
				s.Draw(driver.Draw{Texture: sheet}, s.Retain(geom.Box(28, 28), in))
			}
			s.show()
		}},
		{name: "hard-edged pixel art shows every texel alike", run: showEveryTexel},
		{name: "the colour tints the texture", run: func(s *studio) {
			s.clear(rgb(slate))
			s.cover(driver.Draw{Texture: s.Texture(mosaic(5, 4))}, rgba(0xff8020b0))
			s.show()
		}},
		{name: "every shape cuts its texture out, but a line takes none", run: func(s *studio) {
			sheet := s.Texture(mosaic(4, 4))
			for i, kind := range specimens() {
				in := flagged(gallery.At(12+24*float64(i%4), 16+32*float64(i/4), 0.4, rgb(white)), driver.Textured)
				if in.Local = scaling(-0.6, 0.8); i > 4 || i == 0 {
					in.Stroke = 5
				}
				s.Draw(driver.Draw{Texture: sheet}, s.Retain(kind.shape, in))
			}
			s.show()
		}},
		{name: "it takes both the flag and a texture", run: func(s *studio) {
			plain, textured := s.Retain(geom.Box(20, 20), at(16, 32, amber)), flagged(at(48, 32, amber), driver.Textured)
			s.Draw(driver.Draw{Texture: s.Texture(mosaic(4, 4))}, plain, s.Retain(geom.Box(20, 20), textured))
			s.put(geom.Box(20, 20), flagged(at(80, 32, amber), driver.Textured))
			s.show()
		}},
		{name: "each draw shows its own texture, in order", run: func(s *studio) {
			sheets := []driver.TextureID{s.Texture(mosaic(2, 2)), s.Texture(mosaic(3, 5))}
			for i := range 3 {
				in := flagged(at(30+18*float64(i), 26+6*float64(i), white), driver.Textured)
				s.Draw(driver.Draw{Texture: sheets[i%2]}, s.Retain(geom.Box(40, 30), in))
			}
			s.show()
		}},
		{name: "a texture without pixels is transparent", run: func(s *studio) {
			s.clear(rgb(slate))
			s.cover(driver.Draw{Texture: s.Target(7, 5)}, rgb(white))
			s.wantPixel(s.show(), 48, 32, slate)
		}},
		{name: "a large sub-image arrives whole", run: func(s *studio) {
			side := within(600, s.kit.info.Limits.TextureSize) // over a megabyte
			sheet := s.Texture(partOf(mosaic(side+9, side+9), image.Rect(7, 9, side, side+9)))
			in := flagged(at(48, 32, white), driver.Textured|driver.Nearest)
			in.Region = driver.Region{X: uint16(side - 31), Y: uint16(side - 16), Width: 24, Height: 16}
			s.Draw(driver.Draw{Texture: sheet}, s.Retain(geom.Box(96, 64), in))
			s.show()
		}},
		{name: "patches overwrite a part, at once or later", run: func(s *studio) {
			sheet, spare := s.Texture(mosaic(8, 6)), mosaic(16, 9)
			s.cover(driver.Draw{Texture: sheet}, rgb(white))
			s.Batch.Patches = []driver.Patch{{ID: sheet, At: image.Pt(1, 0), Pixels: partOf(spare, image.Rect(9, 4, 12, 6))}}
			s.show()
			s.Batch.Patches = []driver.Patch{{ID: sheet, At: image.Pt(5, 4), Pixels: mosaic(3, 2)}, {ID: sheet, At: image.Pt(4, 3), Pixels: mosaic(2, 2)}}
			s.show()
		}},
		{name: "an id can be replaced, or released and used again at once", run: func(s *studio) {
			s.Batch.CreateTextures = []driver.Texture{{ID: 900, Width: 4, Height: 4, Pixels: mosaic(4, 4)}}
			s.cover(driver.Draw{Texture: 900}, rgb(white))
			s.show()
			s.Batch.CreateTextures = []driver.Texture{{ID: 900, Width: 4, Height: 4}}
			s.show()
			s.Batch.DestroyTextures = []driver.TextureID{900, 77}
			s.Batch.CreateTextures = []driver.Texture{{ID: 900, Width: 3, Height: 7, Pixels: mosaic(3, 7)}}
			s.show()
		}},
		{name: "a released texture is gone", run: func(s *studio) {
			sheet := s.Texture(mosaic(4, 4))
			s.cover(driver.Draw{Texture: sheet}, rgb(white))
			s.show()
			s.Batch.DestroyTextures = []driver.TextureID{sheet}
			s.upload()
			s.wantFrameRefused("a draw with a released texture", &s.Frame)
			if _, err := s.backend.ReadPixels(sheet); err == nil {
				s.fail("ReadPixels of a released texture returned no error, want one")
			}
		}},
	}
	return needing(driver.CapTextures, cases)
}

// showEveryTexel puts the edges of all texels through the centres of pixels.
func showEveryTexel(s *studio) {
	const side = 3
	art := partOf(mosaic(side, 2*side), image.Rect(0, 0, side, side)) // the opaque half
	for _, zoom := range []int{1, 7} {
		for _, flip := range []driver.Flags{0, driver.FlipX | driver.FlipY} {
			s.startOver()
			sheet, ways := s.Texture(art), quarterTurns()
			for i, local := range ways {
				in := flagged(at(float64(12+24*(i%4)), float64(16+32*(i/4)), white), driver.Textured|driver.Nearest|driver.HardEdges|flip)
				in.Local = local
				s.Draw(driver.Draw{Texture: sheet}, s.Retain(geom.Box(float64(side*zoom), float64(side*zoom)), in))
			}
			screen := s.show()
			for i := range side * side {
				texel, pixels := exactly(premultiplied(color.NRGBA(art.RGBAAt(i%side, i/side)))), 0
				for at := range screenWidth * screenHeight {
					if texel.admits(pixelAt(screen, at%screenWidth, at/screenWidth)) {
						pixels++
					}
				}
				if want := len(ways) * zoom * zoom; pixels != want {
					s.fail("at a zoom of %d with flags %d, texel (%d, %d) covers %d pixels, want %d", zoom, flip, i%side, i/side, pixels, want)
				}
			}
		}
	}
}
