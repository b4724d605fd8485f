package soft_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestTextureRegionsFlipsFiltersAndTints(t *testing.T) {
	yellow := gallery.RGB(0xffff00)
	sheet := image.NewRGBA(image.Rect(0, 0, 4, 4))
	for at, c := range map[image.Point]color.NRGBA{{1, 2}: red, {2, 2}: green, {1, 3}: blue, {2, 3}: white} {
		sheet.Set(at.X, at.Y, c)
	}
	for _, c := range []struct {
		flags                      driver.Flags
		tint, topLeft, bottomRight color.NRGBA
		topMiddle                  color.NRGBA
	}{
		{0, white, red, white, gallery.RGB(0x9f6000)},
		{driver.Nearest, white, red, white, red},
		{driver.Nearest | driver.FlipX, white, green, blue, green},
		{driver.Nearest | driver.FlipY, white, blue, green, blue},
		{driver.Nearest, yellow, red, yellow, red},
	} {
		p := gallery.New(8, 8)
		in := gallery.At(4, 4, 0, c.tint)
		in.Flags, in.Region = c.flags|driver.Textured, driver.Region{X: 1, Y: 2, Width: 2, Height: 2}
		p.Draw(driver.Draw{Texture: p.Texture(sheet)}, p.Retain(geom.Box(8, 8), in))
		m := render(t, p)
		expect(t, m, 0, 7, c.topLeft)
		expect(t, m, 7, 0, c.bottomRight)
		expect(t, m, 3, 7, c.topMiddle)
	}
}

func TestBlendModes(t *testing.T) {
	for blend, want := range map[driver.Blend]uint32{
		driver.BlendAlpha: 0xe4402a, driver.BlendAdd: 0xff603a, driver.BlendMultiply: 0xc82813,
	} {
		p := gallery.New(4, 4)
		p.Pass().Clear, p.Pass().Background = true, gallery.RGB(0xc84020)
		p.Draw(driver.Draw{Blend: blend}, p.Retain(geom.Box(9, 9), gallery.At(2, 2, 0, gallery.RGBA(0xff403480))))
		expect(t, render(t, p), 1, 1, gallery.RGB(want))
	}
}

func TestWaterShowsTheMirroredViewAndRipplesIt(t *testing.T) {
	p := gallery.New(64, 64)
	camera, reflection := *p.Pass(), p.Target(64, 64)
	post := p.Retain(geom.Box(8, 20), gallery.At(20, 44, 0, white))
	p.Pass().Target, p.Pass().View = reflection, geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1), Origin: geom.V(0, 64)}
	p.Draw(driver.Draw{}, post)
	p.Frame.Passes = append(p.Frame.Passes, camera)
	water := gallery.At(0, 0, 0, red)
	water.Flags = driver.Textured | driver.Projected
	p.Draw(driver.Draw{Texture: reflection}, p.Retain(geom.Box(500, 64), water))

	still := render(t, p)
	expect(t, still, 16, 10, red)
	expect(t, still, 23, 29, red)
	if got := ink(still); got != 160 {
		t.Errorf("the reflection covers %g pixels, want 160", got)
	}
	p.Pass().Draws[0].Ripple = driver.Ripple{Amplitude: 3, Wavelength: 8}
	rippled, left, right := render(t, p), false, false
	for y := range 32 {
		left, right = left || pixelAt(rippled, 14, y).R > 128, right || pixelAt(rippled, 25, y).R > 128
	}
	if !left || !right {
		t.Errorf("the reflection sways left: %t, and right: %t", left, right)
	}
}

func lit(lights ...driver.Light) *gallery.Picture {
	p := gallery.New(128, 64)
	p.Pass().Lights = lights
	return p
}

func TestLightsFollowTheirFormula(t *testing.T) {
	light := driver.Light{Position: geom.V(20.5, 32.5), Radius: 100, Color: red, Intensity: 2}
	one, two := render(t, lit(light)), render(t, lit(light, light))
	for _, distance := range []int{0, 10, 30, 60, 100} {
		square := math.Pow(float64(distance)/100, 2)
		dark := math.Pow(1+2*(1-square)*(1-square)/(1+16*square), -3)
		expect(t, one, 20+distance, 32, color.NRGBA{R: uint8(255*(1-dark) + 0.5), A: 255})
		expect(t, two, 20+distance, 32, color.NRGBA{R: uint8(255*(1-dark*dark) + 0.5), A: 255})
	}
}

func TestEveryShapeCastsFromOffScreenWhereItIsDrawn(t *testing.T) {
	top, bottom := geom.V(0, 5), geom.V(0, -5)
	for _, shape := range []geom.Shape{
		geom.Box(4, 10), geom.Circle(5), geom.Capsule(4, 10), geom.Polygon(top, bottom, geom.V(3, 0)),
		geom.Chain(top, geom.V(3, 0), bottom), geom.Loop(top, bottom, geom.V(3, 0)), geom.Segment(top, bottom),
	} {
		// From the right, the shadow lies across the seam of the fan of rays.
		for _, side := range []float64{-1, 1} {
			p := lit(driver.Light{Position: geom.V(64+side*120, 32), Radius: 400, Color: red, Intensity: 1e4})
			caster := gallery.At(64+side*80, 0, 0, white)
			caster.To.Y, p.Frame.Alpha = 64, 0.5
			p.Pass().Lights[0].Casters = []driver.Index{p.Retain(shape, caster)}
			m := render(t, p)
			for y, want := range map[int]color.NRGBA{13: red, 20: black, 32: black, 43: black, 50: red} {
				expect(t, m, 64, y, want)
			}
		}
	}
}

func TestCasterIsLitAndOneAroundTheLightCastsNothing(t *testing.T) {
	for _, shape := range []geom.Shape{geom.Box(20, 20), geom.Circle(10), geom.Polygon(geom.V(-10, -10), geom.V(10, -10), geom.V(8, 10), geom.V(-10, 10))} {
		p := lit(driver.Light{Position: geom.V(16, 32), Radius: 400, Color: red, Intensity: 1e4})
		p.Pass().Lights[0].Casters = []driver.Index{
			p.Retain(shape, gallery.At(16, 32, 0, white)), p.Retain(shape, gallery.At(70, 32, 0, white)),
		}
		m := render(t, p)
		for x, want := range map[int]color.NRGBA{40: red, 74: red, 82: black} {
			expect(t, m, x, 32, want)
		}
	}
}

func TestSoftnessWidensThePenumbra(t *testing.T) {
	penumbra := func(softness float32) (pixels int) {
		p := lit(driver.Light{Position: geom.V(0, 32), Radius: 400, Color: red, Intensity: 1e4, Softness: softness})
		p.Pass().Lights[0].Casters = []driver.Index{p.Retain(geom.Box(2, 40), gallery.At(20, 12, 0, white))}
		m := render(t, p)
		for y := range 64 {
			if r := pixelAt(m, 120, y).R; r > 0 && r < 255 {
				pixels++
			}
		}
		return pixels
	}
	if crisp, soft := penumbra(0), penumbra(1); crisp > 2 || soft < 14 {
		t.Errorf("the penumbra is %d pixels wide when crisp and %d when soft", crisp, soft)
	}
}
