package rendertest

import (
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func viewCases() []testCase {
	return []testCase{
		{name: "the screen starts opaque black in every frame", run: func(s *studio) {
			s.clear(rgb(slate))
			s.landmarks()
			s.show()
			s.Frame.Passes = nil
			s.wantPixel(s.show(), 30, 30, black)
		}},
		{name: "pixels count from the bottom left", run: func(s *studio) {
			s.put(geom.Box(4, 2), at(2, 1, red))
			screen := s.show()
			s.wantPixel(screen, 0, 0, red)
			s.wantPixel(screen, 3, 1, red)
			s.wantInk(screen, 7.9, 8.1, "a box from (0, 0) to (4, 2)")
		}},
		{name: "a view pans, zooms, turns, mirrors and stretches", run: func(s *studio) {
			s.landmarks()
			for _, s.Pass().View = range []geom.Affine{
				gallery.Camera(geom.V(60, 40), 0, 2, wholeScreen()),
				gallery.Camera(geom.V(48, 32), 2, 0.8, wholeScreen()),
				{X: geom.V(-1, 0), Y: geom.V(0, 1), Origin: geom.V(96, 0)},
				{X: geom.V(2, 0), Y: geom.V(0, 0.8), Origin: geom.V(-70, 5)},
			} {
				s.show()
			}
		}},
		{name: "a view far from the origin stays sharp", run: func(s *studio) {
			far := geom.V(100_000, -70_000)
			s.Pass().View = gallery.Camera(far.Add(geom.V(0.003, 0.001)), 0.2, 140, wholeScreen())
			s.put(geom.Box(0.4, 0.2), gallery.At(far.X, far.Y, 0.5, rgb(amber)))
			s.show()
		}},
		{name: "a viewport shifts and clips, also beyond the screen", run: func(s *studio) {
			s.clear(rgb(slate))
			list := s.landmarks()
			for i, viewport := range []driver.Viewport{
				{X: 8, Y: 4, Width: 36, Height: 30}, {X: 60, Y: 30, Width: 70, Height: 70}, {X: -25, Y: -30, Width: 50, Height: 42},
			} {
				s.addPass(driver.Screen, viewport)
				s.clear(rgb(hue(i)))
				s.Draw(driver.Draw{}, list...)
			}
			s.show()
		}},
		{name: "a pass without a clear draws over the one before", run: func(s *studio) {
			list := s.landmarks()
			s.addPass(driver.Screen, driver.Viewport{X: 10, Y: 6, Width: 60, Height: 50}).Background = rgb(white)
			s.Draw(driver.Draw{}, list...)
			s.show()
		}},
		{name: "a translucent clear replaces what was there", run: func(s *studio) {
			s.landmarks()
			s.addPass(driver.Screen, driver.Viewport{X: 20, Y: 20, Width: 50, Height: 20})
			s.clear(rgba(0x80ff4080))
			s.show()
		}},
		{name: "an empty viewport draws nothing", run: func(s *studio) {
			everywhere := s.Retain(geom.Box(999, 999), at(0, 0, white))
			for _, viewport := range []driver.Viewport{
				{}, {Width: 20}, {X: 40, Y: 40, Width: -20, Height: -20}, {X: screenWidth, Width: 20, Height: 20},
			} {
				s.addPass(driver.Screen, viewport)
				s.clear(rgb(white))
				s.Draw(driver.Draw{}, everywhere)
			}
			s.show()
		}},
		{name: "a pass with a flat view only clears", run: func(s *studio) {
			s.clear(rgb(slate))
			s.put(geom.Box(999, 999), at(0, 0, white))
			for _, s.Pass().View = range []geom.Affine{{}, {X: geom.V(1, 1), Y: geom.V(1, 1)}, gallery.Camera(geom.V(math.NaN(), 0), 0, 1, wholeScreen())} {
				s.show()
			}
		}},
		{name: "the screen changes size, also through nothing", run: func(s *studio) {
			s.clear(rgb(slate))
			s.landmarks()
			for _, size := range []image.Point{{96, 64}, {80, 0}, {0, 0}, {41, 130}, {1, 1}, {120, 50}} {
				s.Frame.Width, s.Frame.Height = size.X, size.Y
				s.show()
			}
		}},
	}
}

func orderCases() []testCase {
	// pile returns overlapping rows of every kind from both tables, in no order of rows.
	pile := func(s *studio, opacity uint8) (list []driver.Index) {
		for i, kind := range specimens() {
			in, add := at(20+8*float64(i), 28+8*float64(i%2), hue(i)), s.Retain
			if in.Color.A = opacity; i > 4 {
				in.Stroke = 5
			}
			if i%3 == 1 {
				add = s.Transient
			}
			list = slices.Insert(list, i/2, add(kind.shape, in))
		}
		return list
	}
	return []testCase{
		{name: "a list stacks in the order listed", run: func(s *studio) {
			s.Draw(driver.Draw{}, pile(s, 255)...)
			s.show()
			slices.Reverse(s.Pass().Draws[0].Indices)
			s.show()
		}},
		{name: "draws stack in order", run: func(s *studio) {
			for _, index := range pile(s, 255) {
				s.Draw(driver.Draw{}, index)
				s.Draw(driver.Draw{})
			}
			s.show()
		}},
		{name: "passes stack in order", run: func(s *studio) {
			for _, index := range pile(s, 255) {
				s.addPass(driver.Screen, wholeScreen())
				s.Draw(driver.Draw{}, index)
			}
			s.show()
		}},
		{name: "translucent shapes show what is beneath", run: func(s *studio) {
			s.clear(rgb(slate))
			s.Draw(driver.Draw{}, pile(s, 110)...)
			s.show()
		}},
		{name: "a row listed twice is drawn twice", run: func(s *studio) {
			index := s.Retain(geom.Box(30, 30), gallery.At(48, 32, 0, rgba(0xff000080)))
			s.Draw(driver.Draw{}, index, index)
			s.wantPixel(s.show(), 48, 32, 0xc00000)
		}},
		{name: "a row left out of the lists is not drawn", run: func(s *studio) {
			s.Draw(driver.Draw{}, pile(s, 255)...)
			s.show()
			s.Pass().Draws[0].Indices = s.Pass().Draws[0].Indices[2:5]
			s.show()
		}},
	}
}
