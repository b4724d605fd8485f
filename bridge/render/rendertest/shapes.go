package rendertest

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func shapeCases() []testCase {
	var cases []testCase
	for _, kind := range specimens() {
		cases = append(cases,
			testCase{name: kind.name + " without a stroke", run: func(s *studio) { showPlaced(s, kind.shape, 0) }},
			testCase{name: kind.name + " with a stroke", run: func(s *studio) { showPlaced(s, kind.shape, 4) }})
	}
	return append(cases,
		testCase{name: "box corners are rounded", run: func(s *studio) {
			for i, corner := range []float32{6, 99} {
				for j, stroke := range []float32{0, 3} {
					in := at(24+48*float64(i), 16+32*float64(j), amber)
					in.Corner, in.Stroke = corner, stroke
					s.put(geom.Box(40, 24), in)
				}
			}
			s.show()
		}},
		testCase{name: "bounds need not be centred", run: func(s *studio) {
			for i, kind := range []driver.Kind{driver.KindBox, driver.KindCircle} {
				in := &s.Batch.Instances[s.put(geom.Box(1, 1), gallery.At(10+40*float64(i), 10, 0.3, rgb(amber)))]
				in.Kind, in.Min, in.Max = kind, driver.Point{X: 8, Y: 4}, driver.Point{X: 32, Y: 28}
			}
			s.show()
		}},
		testCase{name: "polygons fill by the even-odd rule in either winding", run: func(s *studio) {
			for _, turn := range []float64{-1, 1} {
				var star []geom.Vec2
				for i := range 5 {
					star = append(star, geom.V(0, 22).Rotate(turn*float64(i)*4*math.Pi/5))
				}
				s.put(geom.Polygon(star...), at(48+24*turn, 32, red))
			}
			screen := s.show()
			s.wantPixel(screen, 24, 32, black)
			s.wantPixel(screen, 72, 42, red)
		}},
		testCase{name: "long outlines are drawn whole", run: func(s *studio) {
			in := at(24, 32, amber)
			in.Local = scaling(22, 22)
			s.put(geom.Polygon(gallery.Flower(300, 5)...), in)
			in.From.X, in.To.X, in.Stroke = 72, 72, 3
			s.put(geom.Loop(gallery.Flower(300, 4)...), in)
			s.show()
		}},
		testCase{name: "alpha places an instance between its poses", run: func(s *studio) {
			in := at(20, 20, red)
			in.To, in.Local = driver.Pose{X: 76, Y: 44, Rotation: 2 * math.Pi}, driver.Identity()
			in.Local.Origin.X = 6
			s.put(geom.Box(30, 6), in)
			for _, s.Frame.Alpha = range []float64{0, 1, 0.6, 0.25} {
				s.show()
			}
			s.wantPixel(s.check(), 34, 44, red) // a quarter turn, the long way round
		}},
		testCase{name: "nonsense draws nothing", run: func(s *studio) {
			s.Draw(driver.Draw{}, retainNonsense(s)...)
			s.wantInk(s.show(), 0, 0, "a list of instances that are flat, empty or not finite")
		}},
	)
}

// showPlaced draws a shape upright, turned, stretched, and mirrored with shear.
func showPlaced(s *studio, shape geom.Shape, stroke float32) {
	sheared := driver.Affine{X: driver.Point{X: -0.9, Y: 0.1}, Y: driver.Point{X: 0.3, Y: 0.8}, Origin: driver.Point{X: 2, Y: -1}}
	s.Frame.Width, s.Frame.Height, s.Pass().Viewport = 100, 88, driver.Viewport{Width: 100, Height: 88}
	for i, local := range []driver.Affine{driver.Identity(), driver.Identity(), scaling(1.3, 0.8), sheared} {
		in := gallery.At(25.3+50*float64(i%2), 22+43.6*float64(i/2), 0.7*float64(i%2), rgb(amber))
		in.Local, in.Stroke = local, stroke
		s.put(shape, in)
	}
	s.show()
}

// retainNonsense returns instances of every kind that must draw nothing.
func retainNonsense(s *studio) []driver.Index {
	nan := float32(math.NaN())
	list := []driver.Index{s.Retain(geom.Box(0, 9), at(48, 32, white)), s.Retain(geom.Circle(-4), at(48, 32, white))}
	for _, spoil := range []func(*driver.Instance){
		func(in *driver.Instance) { *in = driver.Instance{} },
		func(in *driver.Instance) { in.To.X = nan },
		func(in *driver.Instance) { in.From.Rotation = float32(math.Inf(1)) },
		func(in *driver.Instance) { in.Local.X.Y = nan },
		func(in *driver.Instance) { in.Local.Y = driver.Point{} },
		func(in *driver.Instance) { in.Max.X = nan },
		func(in *driver.Instance) { in.Kind = 200 },
		func(in *driver.Instance) {
			in.Kind, in.FirstPoint, in.PointCount = driver.KindPolygon, 2, math.MaxUint32
		},
	} {
		for _, kind := range specimens() {
			index := s.Retain(kind.shape, gallery.At(48, 32, 0.3, rgb(white)))
			spoil(&s.Batch.Instances[index])
			list = append(list, index)
		}
	}
	return list
}
