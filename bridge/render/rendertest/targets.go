package rendertest

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// drawInto has the last pass draw into a new texture of the screen's size.
func drawInto(s *studio) driver.TextureID {
	s.Pass().Target = s.Target(screenWidth, screenHeight)
	return s.Pass().Target
}

// present adds a pass that shows a texture over a coloured screen, so that its alpha shows too.
func present(s *studio, texture driver.TextureID) {
	s.addPass(driver.Screen, wholeScreen())
	s.clear(rgb(slate))
	s.cover(driver.Draw{Texture: texture}, rgb(white))
}

func targetCases() []testCase {
	return needing(driver.CapTextures|driver.CapTargets, []testCase{
		{name: "a later pass shows a target upright", run: func(s *studio) {
			target := drawInto(s)
			s.landmarks()
			present(s, target)
			s.show()
		}},
		{name: "a target is premultiplied", run: func(s *studio) {
			target := drawInto(s)
			s.clear(rgba(0xff402060))
			s.put(geom.Circle(20), gallery.At(40, 30, 0, rgba(0x20ff8090)))
			present(s, target)
			s.show()
		}},
		{name: "a viewport counts from the bottom left of its target", run: func(s *studio) {
			target := s.Texture(mosaic(50, 90))
			s.Pass().Target, s.Pass().Viewport = target, driver.Viewport{X: 6, Y: 20, Width: 80, Height: 40}
			s.landmarks()
			present(s, target)
			s.show()
		}},
		{name: "a target keeps its pixels from frame to frame, and takes patches", run: func(s *studio) {
			target := drawInto(s)
			s.landmarks()
			s.show()
			s.Frame.Width, s.Pass().Draws = 0, nil
			s.put(geom.Box(40, 8), at(48, 32, red))
			s.show()
			s.startOver()
			s.Batch.Patches = []driver.Patch{{ID: target, At: image.Pt(3, 5), Pixels: mosaic(20, 10)}}
			present(s, target)
			s.show()
		}},
		{name: "targets feed one another in turn", run: func(s *studio) {
			from, to := drawInto(s), s.Target(screenWidth, screenHeight)
			s.landmarks()
			for range 2 {
				s.addPass(to, wholeScreen()).View.Origin = geom.V(5, -3)
				s.clear(rgba(0))
				s.cover(driver.Draw{Texture: from}, rgb(0xffc0ff))
				from, to = to, from
			}
			present(s, from)
			s.show()
		}},
	})
}

func blendCases() []testCase {
	mode := func(name string, blend driver.Blend, want uint32) testCase {
		return testCase{name: name, run: func(s *studio) {
			s.clear(rgb(0xc84020))
			s.Draw(driver.Draw{Blend: blend}, s.Retain(geom.Circle(20), gallery.At(36, 32, 0, rgba(0xff403480))), s.Retain(geom.Box(30, 30), at(60, 32, 0x30c090)))
			s.put(geom.Box(80, 8), gallery.At(48, 20, 0, rgba(0x0000ffc0)))
			s.wantPixel(s.show(), 30, 32, want)
		}}
	}
	return needing(driver.CapBlend, []testCase{
		mode("add", driver.BlendAdd, 0xff603a),
		mode("multiply", driver.BlendMultiply, 0xc82813),
		{name: "add and multiply keep the target's alpha", needs: driver.CapTextures | driver.CapTargets, run: func(s *studio) {
			target, sheet := drawInto(s), s.Texture(mosaic(3, 4))
			s.clear(rgba(0xc0806080))
			for i, blend := range []driver.Blend{driver.BlendAdd, driver.BlendMultiply} {
				in := flagged(at(24+48*float64(i), 32, 0x404040), driver.Textured)
				s.Draw(driver.Draw{Texture: sheet, Blend: blend}, s.Retain(geom.Box(40, 40), in))
			}
			present(s, target)
			s.show()
		}},
	})
}

func waterCases() []testCase {
	const window = driver.Textured | driver.Projected
	return needing(driver.CapTextures|driver.CapWater, []testCase{
		{name: "a projected shape is a window on the viewport", run: func(s *studio) {
			s.Pass().Viewport = driver.Viewport{X: 20, Y: -6, Width: 90, Height: 60}
			s.Pass().View = gallery.Camera(geom.Vec2{}, 0.5, 2, s.Pass().Viewport)
			flipped := flagged(at(-12, 4, amber), window|driver.FlipX)
			flipped.Region = driver.Region{X: 1, Y: 2, Width: 4, Height: 3}
			s.Draw(driver.Draw{Texture: s.Texture(mosaic(6, 5))}, s.Retain(geom.Circle(10), flagged(at(6, 0, white), window)), s.Retain(geom.Box(12, 16), flipped))
			s.show()
		}},
		{name: "ripples follow their formula", run: func(s *studio) {
			sheet := s.Texture(mosaic(8, 6))
			s.Pass().View = gallery.Camera(geom.Vec2{}, 0.1, 10, wholeScreen())
			pond := geom.Polygon(geom.V(1, -2), geom.V(5, -2), geom.V(5, 3), geom.V(1, 3))
			s.Draw(driver.Draw{Texture: sheet}, s.Retain(pond, flagged(at(-5.3, 0, white), driver.Textured)), s.Retain(pond, flagged(at(-0.7, 0, white), window)))
			for _, phase := range []float32{0, 2.5} {
				s.Pass().Draws[0].Ripple = driver.Ripple{Amplitude: 0.4, Wavelength: 1.2, Phase: phase}
				s.show()
			}
		}},
		{name: "water shows a mirrored view", needs: driver.CapTargets, run: func(s *studio) {
			reflection := drawInto(s)
			s.Pass().View = geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1), Origin: geom.V(0, 64)}
			post := s.put(geom.Box(8, 20), at(20, 44, white))
			s.addPass(driver.Screen, wholeScreen())
			s.Draw(driver.Draw{Texture: reflection}, post, s.Retain(geom.Box(500, 64), flagged(at(0, 0, red), window)))
			s.wantPixel(s.show(), 20, 14, red)
		}},
	})
}
