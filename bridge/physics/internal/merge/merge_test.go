package merge_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/merge"
	"github.com/tandem2d/tandem/ecs/geom"
)

func box(left, bottom, right, top float64) driver.Shape {
	return driver.Shape{Geometry: driver.BoxGeometry(geom.Rect{Min: geom.V(left, bottom), Max: geom.V(right, top)})}
}

func TestTheOutlineIsThatOfTheUnion(t *testing.T) {
	platform, other := box(1, 0.8, 2, 1), box(1, 0, 2, 1)
	platform.OneWay, other.Filter.Layers = geom.V(0, 1), 2
	for _, c := range []struct {
		name      string
		second    driver.Shape
		length    float64
		looseEnds int
	}{
		{"side by side", box(1, 0, 2, 1), 6, 0},
		{"a hair apart", box(1.0005, 0, 2, 1), 5.999, 0},
		{"apart", box(1.1, 0, 2.1, 1), 8, 0},
		{"half as high", box(1, 0, 2, 0.5), 6, 0},
		{"overlapping", box(0.5, 0.5, 1.5, 1.5), 6, 0},
		{"overlapping in line", box(0.5, 0, 1.5, 1), 5, 0},
		{"the same", box(0, 0, 1, 1), 4, 0},
		{"inside", box(0.2, 0.2, 0.8, 0.8), 4, 0},
		{"corner to corner", box(1, 1, 2, 2), 8, 0},
		{"on another layer", other, 8, 0},
		{"a platform, under which the wall stops short", platform, 5 - 2*driver.Skin, 1},
	} {
		var m merge.Merger
		m.Add(new(box(0, 0, 1, 1)), 0, true)
		m.Add(&c.second, 1, true)
		length, looseEnds := 0.0, 0
		for _, shape := range m.AppendOutline(nil) {
			g := shape.Geometry
			if length += g.Points[1].Sub(g.Points[0]).Len(); !g.HasBefore || !g.HasAfter {
				looseEnds++
			}
		}
		if math.Abs(length-c.length) > 1e-9 || looseEnds != c.looseEnds {
			t.Errorf("%s: the outline is %v long with %d loose ends, want %v and %d", c.name, length, looseEnds, c.length, c.looseEnds)
		}
	}
}
