package geom_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func rect(minX, minY, maxX, maxY float64) geom.Rect {
	return geom.Rect{Min: geom.V(minX, minY), Max: geom.V(maxX, maxY)}
}

func TestRectMeasures(t *testing.T) {
	r := geom.RectAround(geom.V(1, 2), geom.V(4, 6))
	wantEqual(t, "RectAround", r, rect(-1, -1, 3, 5))
	wantEqual(t, "Center", r.Center(), geom.V(1, 2))
	wantEqual(t, "Size", r.Size(), geom.V(4, 6))
	wantEqual(t, "Grow", r.Grow(1), rect(-2, -2, 4, 6))
	wantEqual(t, "Union", r.Union(rect(0, -7, 9, 0)), rect(-1, -7, 9, 5))
}

func TestOverlapIncludesEdgesAndExcludesNaN(t *testing.T) {
	r := rect(0, 0, 2, 2)
	for other, want := range map[geom.Rect]bool{
		rect(1, 1, 3, 3):          true,
		rect(-1, -1, 3, 3):        true,
		rect(2, 2, 3, 3):          true,
		rect(2.1, 0, 3, 2):        false,
		rect(0, -2, 2, -0.1):      false,
		rect(math.NaN(), 0, 1, 1): false,
		rect(0, 0, 1, math.NaN()): false,
	} {
		if r.Overlaps(other) != want || other.Overlaps(r) != want {
			t.Errorf("%v overlaps %v: want %t both ways", r, other, want)
		}
	}
	wantEqual(t, "Contains a corner", r.Contains(geom.V(2, 0)), true)
	wantEqual(t, "Contains a point outside", r.Contains(geom.V(1, 2.1)), false)
}

func TestTransformHugsTheMappedCorners(t *testing.T) {
	r := rect(1, 2, 4, 3)
	for _, a := range []geom.Affine{
		sheared(), geom.Pose{Rotation: 2.5}.Affine(), {X: geom.V(-1, 0), Y: geom.V(0, 2)}, {},
	} {
		want := geom.Polygon(a.Apply(r.Min), a.Apply(geom.V(4, 2)), a.Apply(r.Max), a.Apply(geom.V(1, 3))).Bounds()
		wantNear(t, "Min", r.Transform(a).Min, want.Min)
		wantNear(t, "Max", r.Transform(a).Max, want.Max)
	}
}
