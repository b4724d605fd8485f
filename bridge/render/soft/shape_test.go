package soft_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

var (
	white = gallery.RGB(0xffffff)
	red   = gallery.RGB(0xff0000)
	green = gallery.RGB(0x00ff00)
	blue  = gallery.RGB(0x0000ff)
	black = gallery.RGB(0)
)

func render(t *testing.T, p *gallery.Picture) *image.RGBA {
	t.Helper()
	return renderOn(t, p, soft.New())
}

func renderOn(t *testing.T, p *gallery.Picture, b *soft.Backend) *image.RGBA {
	t.Helper()
	m, err := p.Render(b)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// pixelAt counts from the bottom left, as views do.
func pixelAt(m *image.RGBA, x, y int) color.RGBA { return m.RGBAAt(x, m.Rect.Dy()-1-y) }

func expect(t *testing.T, m *image.RGBA, x, y int, want color.NRGBA) {
	t.Helper()
	got := pixelAt(m, x, y)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 1 }
	if !near(got.R, want.R) || !near(got.G, want.G) || !near(got.B, want.B) || !near(got.A, want.A) {
		t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

// ink is the area, in pixels, that red covers.
func ink(m *image.RGBA) (area float64) {
	for i := 0; i < len(m.Pix); i += 4 {
		area += float64(m.Pix[i]) / 255
	}
	return area
}

func alone(shape geom.Shape, in driver.Instance) *gallery.Picture {
	p := gallery.New(128, 128)
	p.Draw(driver.Draw{}, p.Retain(shape, in))
	return p
}

func ell() []geom.Vec2 {
	return []geom.Vec2{{X: -20, Y: -20}, {X: 20, Y: -20}, {X: 20}, {}, {Y: 20}, {X: -20, Y: 20}}
}

func TestShapesCoverTheirAreaUnderAnyLinearMap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	entry := func() float64 { return 2.4*random.Float64() - 1.2 }
	for _, c := range []struct {
		shape        geom.Shape
		corner, area float64
	}{
		{geom.Box(40, 20), 0, 800},
		{geom.Box(40, 30), 10, 800 + 100*math.Pi},
		{geom.Circle(20), 0, 400 * math.Pi},
		{geom.Capsule(20, 50), 0, 600 + 100*math.Pi},
		{geom.Polygon(ell()...), 0, 1200},
	} {
		for tried := 0; tried < 20; {
			local := geom.Affine{X: geom.V(entry(), entry()), Y: geom.V(entry(), entry())}
			if math.Abs(local.Det()) < 0.3 {
				continue
			}
			tried++
			in := gallery.At(64+entry(), 64+entry(), entry(), red)
			in.Local, in.Corner = driver.AffineOf(local), float32(c.corner)
			if got, want := ink(render(t, alone(c.shape, in))), c.area*math.Abs(local.Det()); math.Abs(got-want) > 0.01*want {
				t.Errorf("%v under %v covers %.1f pixels, want %.1f", c.shape, local, got, want)
			}
		}
	}
}

func TestStrokesKeepTheirWidthUnderScale(t *testing.T) {
	square := []geom.Vec2{{X: -10, Y: -10}, {X: 10, Y: -10}, {X: 10, Y: 10}, {X: -10, Y: 10}}
	// Each is drawn 80 by 40 pixels, with a stroke of 4.
	for shape, want := range map[geom.Shape]float64{
		geom.Box(20, 20):                   80*40 - 72*32,
		geom.Polygon(square...):            80*40 - 72*32,
		geom.Loop(square...):               240*4 - 16 + 4*math.Pi,
		geom.Chain(square...):              200*4 - 8 + 6*math.Pi,
		geom.Segment(square[2], square[0]): math.Hypot(80, 40)*4 + 4*math.Pi,
	} {
		for flags, stroke := range map[driver.Flags]float32{0: 2, driver.PixelStroke: 4} {
			in := gallery.At(0, 0, 0, red)
			in.Local, in.Stroke, in.Flags = driver.AffineOf(geom.Affine{X: geom.V(-2, 0), Y: geom.V(0, 1)}), stroke, flags
			p := alone(shape, in)
			p.Pass().View = gallery.Camera(geom.Vec2{}, 0, 2, p.Pass().Viewport)
			if got := ink(render(t, p)); math.Abs(got-want) > 0.005*want {
				t.Errorf("%v with flags %d covers %.1f pixels, want %.1f", shape, flags, got, want)
			}
		}
	}
}

func TestShapesUnderAPixelStayVisibleAndSmall(t *testing.T) {
	for _, shape := range []geom.Shape{geom.Box(40, 1), geom.Circle(9), geom.Polygon(ell()...), geom.Chain(ell()...)} {
		for _, offset := range []float64{0, 0.3, 0.5} {
			in := gallery.At(64+offset, 64+offset, offset, red)
			in.Local = driver.AffineOf(geom.Affine{X: geom.V(1e-4, 0), Y: geom.V(0, 1e-4)})
			if got := ink(render(t, alone(shape, in))); got < 0.5 || got > 2 {
				t.Errorf("%v at offset %g covers %.2f pixels, want about 1", shape, offset, got)
			}
		}
	}
}

func TestSquashedBoxDoesNotGrowLonger(t *testing.T) {
	in := gallery.At(64, 64.5, 0, red)
	in.Local = driver.AffineOf(geom.Affine{X: geom.V(1, 1e-4), Y: geom.V(-1, 1e-4)})
	m := render(t, alone(geom.Box(20, 20), in))
	expect(t, m, 64, 64, gallery.RGB(0xfe0000))
	expect(t, m, 85, 64, black)
	expect(t, m, 42, 64, black)
}

func TestAlphaPlacesAnInstanceBetweenItsPoses(t *testing.T) {
	in := gallery.At(20, 20, 0, red)
	in.To = driver.Pose{X: 100, Y: 60, Angle: 2 * math.Pi}
	p := alone(geom.Box(30, 4), in)
	p.Frame.Alpha = 0.25
	m := render(t, p)
	expect(t, m, 40, 43, red)
	expect(t, m, 45, 30, black)
}

func TestViewportShiftsAndClipsAndListOrderStacks(t *testing.T) {
	p := gallery.New(32, 32)
	pass := p.Pass()
	pass.Viewport, pass.Clear, pass.Background = driver.Viewport{X: 8, Y: 4, Width: 40, Height: 10}, true, blue
	above, below := p.Retain(geom.Box(4, 4), gallery.At(2, 2, 0, green)), p.Transient(geom.Box(16, 99), gallery.At(0, 0, 0, red))
	p.Draw(driver.Draw{}, below, above)
	m := render(t, p)
	for at, want := range map[image.Point]color.NRGBA{
		{8, 4}: green, {12, 4}: red, {15, 13}: red, {16, 13}: blue, {31, 4}: blue, {7, 4}: black, {8, 3}: black, {8, 14}: black,
	} {
		expect(t, m, at.X, at.Y, want)
	}
}

func TestHardEdgedTilesLeaveNoSeam(t *testing.T) {
	p := gallery.New(40, 8)
	for i := range 12 {
		in := gallery.At(3.7*float64(i), 4, 0, red)
		in.Flags = driver.HardEdges
		p.Draw(driver.Draw{}, p.Retain(geom.Box(3.7, 8), in))
	}
	if got := ink(render(t, p)); got != 40*8 {
		t.Errorf("the tiles cover %g of 320 pixels", got)
	}
}

func TestNonsenseDrawsNothing(t *testing.T) {
	if got := ink(render(t, gallery.Nonsense())); got != 0 {
		t.Errorf("%g pixels were drawn", got)
	}
}
