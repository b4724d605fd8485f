package rendertest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

// edgeCases pin down what the model leaves open: the pixels that an edge runs through.
func edgeCases() []testCase {
	return []testCase{
		{name: "edges are antialiased at any scale", run: func(s *studio) {
			for _, scale := range []float32{0.01, 1, -50} {
				s.startOver()
				in := at(48.25, 32, red)
				in.Local = scaling(scale, scale)
				side := math.Abs(20 / float64(scale))
				s.put(geom.Box(side, side), in)
				screen := s.show()
				for x, want := range map[int]float64{38: 0.75, 58: 0.25} {
					if got := float64(pixelAt(screen, x, 32).R) / 255; math.Abs(got-want) > 0.13 {
						s.fail("at scale %g, pixel (%d, 32) of a box from x = 38.25 to 58.25 has coverage %.2f, want about %.2f", scale, x, got, want)
					}
				}
			}
		}},
		{name: "shapes cover their area under any linear map", run: coverTheirArea},
		{name: "strokes keep their width under scale", run: strokesKeepTheirWidth},
		{name: "thin strokes are one pixel wide", run: drawHairlines},
		{name: "shapes under a pixel stay visible and small", run: func(s *studio) {
			for _, kind := range specimens() {
				for _, offset := range []float64{0, 0.3, 0.5} {
					s.startOver()
					in := gallery.At(8+offset, 8+offset, offset, rgb(red))
					in.Local = scaling(1e-3, 1e-3)
					s.put(kind.shape, in)
					s.Frame.Width, s.Frame.Height = 16, 16
					s.wantInk(s.show(), 0.5, 2, fmt.Sprintf("a tiny %s at offset %g", kind.name, offset))
				}
			}
		}},
		{name: "a squashed box is a pixel thick and no longer", run: func(s *studio) {
			in := at(48, 32.5, red)
			in.Local = driver.Affine{X: driver.Point{X: 1, Y: 1e-4}, Y: driver.Point{X: -1, Y: 1e-4}}
			s.put(geom.Box(20, 20), in)
			s.wantPixel(s.show(), 48, 32, red)
		}},
		{name: "hard-edged tiles leave no seam", run: func(s *studio) {
			for i := range 27 {
				s.put(geom.Box(3.7, 8), flagged(at(3.7*float64(i), 20, red), driver.HardEdges))
			}
			s.wantInk(s.show(), 8*screenWidth, 8*screenWidth, "a row of tiles 8 pixels high")
		}},
		{name: "a pixel centre on a hard edge belongs to one side", run: func(s *studio) {
			for _, local := range quarterTurns() {
				s.startOver()
				in := flagged(at(48, 32, red), driver.HardEdges)
				in.Local = local
				s.put(geom.Box(15, 15), in)
				s.wantInk(s.show(), 225, 225, fmt.Sprintf("a hard-edged box of 15 by 15 under %v", local))
			}
		}},
		{name: "watertight boxes leave no gap and share no pixel", needs: driver.CapWatertight, run: func(s *studio) {
			tileTheScreen(s, 0)
			tileTheScreen(s, 2000)
		}},
	}
}

// tileTheScreen covers the screen with translucent boxes, some metres from the origin, and wants it even.
func tileTheScreen(s *studio, away float64) {
	const half, alpha = 7, 0x80
	s.startOver()
	turns := quarterTurns()
	for i := range 4 * half * half {
		in := flagged(at(0, 0, red), driver.HardEdges|driver.Watertight)
		in.Local, in.Color.A = turns[i%len(turns)], alpha
		index := s.put(geom.Box(1, 1), in)
		// The place goes into the bounds, as a tile's does.
		center := geom.V(away+float64(i%(2*half)-half), away+float64(i/(2*half)-half))
		own := geom.RectAround(geom.V(in.Local.X.Vec2().Dot(center), in.Local.Y.Vec2().Dot(center)), geom.V(1, 1))
		s.Batch.Instances[index].Min, s.Batch.Instances[index].Max = driver.PointOf(own.Min), driver.PointOf(own.Max)
	}
	s.upload()
	for _, angle := range []float64{0, 0.3, math.Pi / 4, math.Pi / 2} {
		for _, zoom := range []float64{9, 9.31, 12.004} {
			s.Pass().View = gallery.Camera(geom.V(away, away+0.003), angle, zoom, wholeScreen())
			_, err := s.trySubmit(&s.Frame)
			s.wantNoError("Submit", err)
			screen := s.read(driver.Screen)
			for i := range screenWidth * screenHeight {
				x, y := i%screenWidth, i/screenWidth
				if got := pixelAt(screen, x, y).R; max(got, alpha)-min(got, alpha) > 2 {
					s.fail("among boxes %g m out, seen at %g pixels a metre and an angle of %.2f, pixel (%d, %d) has %d of red, want %d", away, zoom, angle, x, y, got, alpha)
				}
			}
		}
	}
}

// drawHairlines weighs the ink, since the model admits any coverage so near an edge.
func drawHairlines(s *studio) {
	// The sides are 60, 48 and 36 long, so that leaving out any one shows.
	corners := []geom.Vec2{{X: -24, Y: -18}, {X: 24, Y: 18}, {X: -24, Y: 18}}
	for _, c := range []struct {
		shape  geom.Shape
		length float64
		area   bool
	}{
		{geom.Segment(corners[0], corners[1]), 60.8, false},
		{geom.Chain(corners...), 107, false},
		{geom.Loop(corners...), 143, false},
		{geom.Box(40, 20), 116, true},
	} {
		for _, stroke := range []float32{0, 0.1} {
			if c.area && stroke == 0 {
				continue
			}
			s.startOver()
			in := at(48, 32, red)
			in.Stroke = stroke
			s.put(c.shape, in)
			s.wantInk(s.show(), 0.97*c.length, 1.03*c.length, fmt.Sprintf("%v with a stroke of %g pixels", c.shape, stroke))
		}
	}
}

func coverTheirArea(s *studio) {
	random := rand.New(rand.NewPCG(3, 4))
	entry := func() float64 { return 2.4*random.Float64() - 1.2 }
	for _, c := range []struct {
		shape        geom.Shape
		corner, area float64
	}{
		{geom.Box(28, 20), 0, 560},
		{geom.Box(28, 22), 8, 360 + 64*math.Pi},
		{geom.Circle(15), 0, 225 * math.Pi},
		{geom.Capsule(16, 36), 0, 320 + 64*math.Pi},
		{geom.Polygon(ell()...), 0, 528},
	} {
		for tried := 0; tried < 10; {
			local := geom.Affine{X: geom.V(entry(), entry()), Y: geom.V(entry(), entry())}
			if math.Abs(local.Det()) < 0.5 || max(local.X.Add(local.Y).Len(), local.X.Sub(local.Y).Len()) > 2 {
				continue
			}
			tried++
			in := gallery.At(48+entry(), 32+entry(), entry(), rgb(red))
			in.Local, in.Corner = driver.AffineOf(local), float32(c.corner)
			s.startOver()
			s.put(c.shape, in)
			s.upload()
			_, err := s.trySubmit(&s.Frame)
			s.wantNoError("Submit", err)
			want := c.area * math.Abs(local.Det())
			s.wantInk(s.read(driver.Screen), 0.99*want, 1.01*want, fmt.Sprintf("%v under %.4v", c.shape, local))
		}
	}
}

func strokesKeepTheirWidth(s *studio) {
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
			s.startOver()
			in := flagged(at(0, 0, red), flags)
			in.Local, in.Stroke = scaling(-2, 1), stroke
			s.put(shape, in)
			s.Pass().View = gallery.Camera(geom.Vec2{}, 0, 2, wholeScreen())
			s.wantInk(s.show(), 0.995*want, 1.005*want, fmt.Sprintf("%v with flags %d", shape, flags))
		}
	}
}
