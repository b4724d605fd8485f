package rendertest

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/geom"
)

func tableCases() []testCase {
	return []testCase{
		{name: "dirty ranges are copied in any order, and nothing else", run: func(s *studio) {
			putGrid(s, 24)
			s.show()
			for i := range s.Batch.Instances {
				s.Batch.Instances[i].Color = rgb(white)
			}
			s.Batch.DirtyInstances = []driver.Range{{First: 23, Count: 1}, {First: 2, Count: 3}, {First: 9}, {First: 4, Count: 2}, {First: 12, Count: 1}}
			s.show()
		}},
		{name: "dirty points reshape every instance that shares them", run: func(s *studio) {
			in := at(24, 32, amber)
			in.Local, in.Stroke = scaling(22, 22), 3
			s.put(geom.Polygon(ell()...), at(-50, 0, red))
			twin := s.Batch.Instances[s.put(geom.Loop(gallery.Flower(100, 5)...), in)]
			twin.Kind, twin.Stroke, twin.From.X, twin.To.X = driver.KindPolygon, 0, 72, 72
			s.Batch.Instances[s.put(geom.Box(1, 1), in)] = twin
			s.show()
			for i := range s.Batch.Points {
				s.Batch.Points[i].X *= 0.3
			}
			// Ranges that start and end on powers of two, where a backend may group its points.
			s.Batch.DirtyPoints = []driver.Range{{First: 64, Count: 16}, {First: 16, Count: 16}}
			s.show()
		}},
		{name: "tables keep their rows when they grow", run: func(s *studio) {
			s.landmarks()
			s.show()
			for _, length := range []int{10, 300, 5000} {
				rows, points := within(length, s.kit.info.Limits.Instances), within(3*length, s.kit.info.Limits.Points)
				s.Batch.Instances, s.Batch.Points = make([]driver.Instance, rows-1), make([]driver.Point, points-6)
				s.put(geom.Polygon(ell()...), at(20+float64(length%83), 14, hue(length)))
				s.Batch.DirtyInstances = []driver.Range{{First: uint32(rows - 1), Count: 1}}
				s.Batch.DirtyPoints = []driver.Range{{First: uint32(points - 6), Count: 6}}
				s.show()
			}
		}},
		{name: "tables never shrink", run: func(s *studio) {
			s.landmarks()
			s.show()
			s.Batch = driver.Batch{Instances: make([]driver.Instance, 1), Points: make([]driver.Point, 1)}
			s.show()
			s.Batch = driver.Batch{}
			s.show()
		}},
		{name: "tables that grow by little keep all that is written meanwhile", run: func(s *studio) {
			s.landmarks()
			first, rows := len(s.Batch.Instances), within(12_000, s.kit.info.Limits.Instances)
			s.upload()
			for round := 0; len(s.Batch.Instances) < rows-1; round++ {
				s.Batch.Instances = append(s.Batch.Instances, make([]driver.Instance, min(50, rows-1-len(s.Batch.Instances)))...)
				s.Batch.Instances[round%first].Color = rgb(hue(round))
				s.Batch.DirtyInstances = []driver.Range{{First: uint32(round % first), Count: 1}}
				if s.upload(); round%8 == 0 {
					s.submit()
					s.check()
				}
			}
		}},
		{name: "tables shrink when told to, and grow again", needs: driver.CapShrink, run: func(s *studio) {
			s.landmarks()
			rows, points := s.Batch.Instances, s.Batch.Points
			s.Batch.Instances = append(s.Batch.Instances, make([]driver.Instance, within(9000, s.kit.info.Limits.Instances)-len(rows))...)
			s.Batch.Points = append(s.Batch.Points, make([]driver.Point, within(90_000, s.kit.info.Limits.Points)-len(points))...)
			s.show()
			s.Batch = driver.Batch{Instances: rows, Points: points, Shrink: true}
			s.show()
			s.put(geom.Polygon(ell()...), at(40, 14, hue(3)))
			s.show()
		}},
		{name: "tables keep their rows when they grow right after shrinking", needs: driver.CapShrink, run: func(s *studio) {
			most := within(12_000, s.kit.info.Limits.Instances)
			s.Batch.Instances = make([]driver.Instance, most/3) // so that the landmarks are the last to be moved
			s.landmarks()
			few := s.Batch.Instances
			many := slices.Concat(few, make([]driver.Instance, most-len(few)))
			s.Batch.Instances = many
			s.show()
			s.Batch.Instances, s.Batch.Shrink = few, true
			s.upload()
			s.Batch.Instances = many
			s.show()
		}},
		{name: "uploads add up between frames, and frames need none", run: func(s *studio) {
			putGrid(s, 6)
			s.upload()
			for row := range uint32(3) {
				s.Batch.Instances[row].To.Y += 30
				s.Batch.DirtyInstances = []driver.Range{{First: row, Count: 1}}
				s.upload()
			}
			for _, s.Frame.Alpha = range []float64{0.5, 1} {
				s.submit()
				s.check()
			}
		}},
		{name: "large tables and lists arrive whole", run: func(s *studio) {
			list := make([]driver.Index, within(12_288, s.kit.info.Limits.Instances)) // over a megabyte of rows
			for i := range list {
				list[i] = s.Retain(geom.Box(1, 1), flagged(at(float64(i%128)+0.5, float64(i/128)+0.5, hue(i)), driver.HardEdges))
			}
			s.Frame.Width, s.Frame.Height, s.Pass().Viewport = 128, 96, driver.Viewport{Width: 128, Height: 96}
			s.Draw(driver.Draw{}, list...)
			s.show()
		}},
		{name: "transient rows have their own points and last one frame", run: func(s *studio) {
			kept := s.Retain(geom.Polygon(ell()...), at(20, 46, white))
			for frame, count := range []int{2, len(specimens()), 0, 1} {
				s.Frame.Instances, s.Frame.Points, s.Pass().Draws = nil, nil, nil
				list := []driver.Index{kept}
				for i := range count {
					list = append(list, s.Transient(specimens()[i].shape, at(20+9*float64(i), 16, hue(frame+i))))
				}
				triangle := geom.Polygon(geom.V(0, 0), geom.V(30, 0), geom.V(float64(8*frame), 24))
				s.Draw(driver.Draw{}, append(list, s.Transient(triangle, at(55, 36, amber)))...)
				s.show()
			}
		}},
	}
}

// putGrid draws up to 24 boxes, apart and each in its own colour.
func putGrid(s *studio, count int) {
	for i := range count {
		s.put(geom.Box(10, 10), at(8+16*float64(i%6), 8+16*float64(i/6), hue(i)))
	}
}
