package rendertest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// floodlight is so strong that all it reaches is pure red.
func floodlight(x, y float64, casters ...driver.Index) driver.Light {
	return driver.Light{Position: geom.V(x, y), Radius: 400, Color: rgb(red), Intensity: 1000, Casters: casters}
}

func lightCases() []testCase {
	cases := []testCase{
		{name: "lights follow their formula and add up", run: func(s *studio) {
			s.clear(rgb(0x102030))
			s.Pass().Lights = []driver.Light{
				{Position: geom.V(20, 40), Radius: 60, Color: rgb(amber), Intensity: 1},
				{Position: geom.V(60, 20), Radius: 30, Color: rgba(0x40c0ff90), Intensity: 6},
				{Position: geom.V(110, 70), Radius: 50, Color: rgb(white), Intensity: 2},
			}
			s.show()
		}},
		{name: "lights go through the view and lie under the draws", run: func(s *studio) {
			s.Pass().Viewport = driver.Viewport{X: 20, Y: 10, Width: 60, Height: 70}
			s.Pass().View = gallery.Camera(geom.V(3, 1), 1, 8, s.Pass().Viewport).Mul(geom.Affine{X: geom.V(-1, 0), Y: geom.V(0, 1)})
			caster := s.put(geom.Box(1, 1.5), at(-3.5, 1, slate))
			s.Pass().Lights = []driver.Light{{Position: geom.V(-2, 1), Radius: 6, Color: rgb(amber), Intensity: 8, Casters: []driver.Index{caster}}}
			s.show()
		}},
		{name: "a caster is lit, and one around the light casts nothing", run: func(s *studio) {
			for _, shape := range []geom.Shape{geom.Box(20, 20), geom.Circle(10), geom.Polygon(geom.V(-10, -10), geom.V(10, -10), geom.V(8, 10), geom.V(-10, 10))} {
				s.Pass().Lights = []driver.Light{floodlight(16, 32, s.Retain(shape, at(16, 32, white)), s.Transient(shape, at(60, 32, white)))}
				screen := s.show()
				s.wantPixel(screen, 64, 32, red)
				s.wantPixel(screen, 74, 32, black)
			}
		}},
		{name: "only a caster's shape counts", run: func(s *studio) {
			in := gallery.At(40, 32, 0.5, rgba(0))
			in.Stroke, in.Corner, in.Local = 3, 8, scaling(-1, 1.3)
			s.Pass().Lights = []driver.Light{floodlight(5, 30, s.Retain(geom.Box(16, 16), in))}
			s.show()
		}},
		{name: "softness widens the penumbra", run: func(s *studio) {
			s.Pass().Lights = []driver.Light{floodlight(-25, 32, s.Retain(geom.Box(2, 40), at(-5, 12, white)))}
			if crisp, blurred := penumbra(s, 0), penumbra(s, 1); crisp > 3 || blurred < 12 {
				s.fail("120 pixels from the light the penumbra is %d pixels wide at softness 0 and %d at 1, want at most 3 and at least 12", crisp, blurred)
			}
		}},
		{name: "each of many lights has its own casters", run: func(s *studio) {
			s.Frame.Width, s.Frame.Height, s.Pass().Viewport = 200, 140, driver.Viewport{Width: 200, Height: 140}
			for i := range 70 {
				center := geom.V(float64(i%10)*20+10, float64(i/10)*20+10)
				beside := center.Add(geom.V(4, 0).Rotate(float64(i)))
				caster := s.Retain(geom.Box(1, 6), gallery.At(beside.X, beside.Y, float64(i), rgb(white)))
				s.Pass().Lights = append(s.Pass().Lights, driver.Light{Position: center, Radius: 13, Color: rgb(white), Intensity: 9, Casters: []driver.Index{caster}})
			}
			s.show()
		}},
		{name: "nonsense neither shines nor casts", run: func(s *studio) {
			nan, middle := float32(math.NaN()), geom.V(48, 32)
			s.Pass().Lights = []driver.Light{
				{Position: middle, Radius: -9, Color: rgb(white), Intensity: 1},
				{Position: middle, Radius: nan, Color: rgb(white), Intensity: 1},
				{Position: middle, Radius: 9, Color: rgb(white), Intensity: nan},
				{Position: geom.V(math.NaN(), 32), Radius: 9, Color: rgb(white), Intensity: 1},
				floodlight(10, 30, retainNonsense(s)[2:]...),
			}
			s.show()
		}},
		{name: "a light map multiplies the scene", needs: driver.CapTextures | driver.CapTargets | driver.CapBlend, run: func(s *studio) {
			s.clear(rgb(0x909090))
			casters, lightMap := s.landmarks(), s.Target(screenWidth, screenHeight)
			s.addPass(lightMap, wholeScreen()).Lights = []driver.Light{{Position: geom.V(52, 34), Radius: 70, Color: rgb(0xffd29a), Intensity: 3, Softness: 0.3, Casters: casters}}
			s.clear(rgb(slate))
			s.addPass(driver.Screen, wholeScreen())
			s.cover(driver.Draw{Texture: lightMap, Blend: driver.BlendMultiply}, rgb(white))
			s.cover(driver.Draw{Texture: lightMap, Blend: driver.BlendAdd}, rgba(0xffffff26))
			s.show()
		}},
	}
	for _, kind := range specimens() {
		cases = append(cases, testCase{name: kind.name + " casts from off screen where it is drawn", run: func(s *studio) {
			// One of the two shadows lies across the angle where a fan of rays wraps around.
			for _, side := range []float64{-1, 1} {
				caster := at(48+side*70, 0, white)
				caster.To.Y, s.Frame.Alpha = 64, 0.5
				s.Pass().Lights = []driver.Light{floodlight(48+side*180, 32, s.Retain(kind.shape, caster))}
				screen := s.show()
				s.wantPixel(screen, 48, 32, black)
				s.wantPixel(screen, 48, 0, red)
			}
		}})
	}
	return needing(driver.CapLights, cases)
}

// penumbra counts the partly lit pixels of the last column.
func penumbra(s *studio, softness float32) (pixels int) {
	s.Pass().Lights[0].Softness = softness
	screen := s.show()
	for y := range screenHeight {
		if r := pixelAt(screen, screenWidth-1, y).R; r > 2 && r < 253 {
			pixels++
		}
	}
	return pixels
}
