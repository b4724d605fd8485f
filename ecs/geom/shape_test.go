package geom_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func triangle() []geom.Vec2 { return []geom.Vec2{{X: 1, Y: 1}, {X: 4, Y: 2}, {X: 2, Y: 5}} }

func TestShapesReportWhatTheyWereMadeFrom(t *testing.T) {
	points := triangle()
	for _, c := range []struct {
		shape  geom.Shape
		kind   geom.Kind
		text   string
		size   geom.Vec2
		radius float64
		points []geom.Vec2
		bounds geom.Rect
	}{
		{shape: geom.Shape{}, kind: geom.KindNone, text: "no shape"},
		{geom.Box(4, 2), geom.KindBox, "box 4x2", geom.V(4, 2), 0, nil, rect(-2, -1, 2, 1)},
		{geom.Circle(1.5), geom.KindCircle, "circle of radius 1.5", geom.V(3, 3), 1.5, nil, rect(-1.5, -1.5, 1.5, 1.5)},
		{geom.Capsule(2, 6), geom.KindCapsule, "capsule 2x6", geom.V(2, 6), 1, nil, rect(-1, -3, 1, 3)},
		{geom.Polygon(points...), geom.KindPolygon, "polygon of 3 points", geom.Vec2{}, 0, points, rect(1, 1, 4, 5)},
		{geom.Segment(points[0], points[1]), geom.KindSegment, "segment of 2 points", geom.Vec2{}, 0, points[:2], rect(1, 1, 4, 2)},
		{geom.Chain(points...), geom.KindChain, "chain of 3 points", geom.Vec2{}, 0, points, rect(1, 1, 4, 5)},
		{geom.Loop(points...), geom.KindLoop, "loop of 3 points", geom.Vec2{}, 0, points, rect(1, 1, 4, 5)},
		{shape: geom.Polygon(), kind: geom.KindPolygon, text: "polygon of 0 points"},
	} {
		t.Run(c.text, func(t *testing.T) {
			wantEqual(t, "Kind", c.shape.Kind(), c.kind)
			wantEqual(t, "String", c.shape.String(), c.text)
			wantEqual(t, "Size", c.shape.Size(), c.size)
			wantEqual(t, "Radius", c.shape.Radius(), c.radius)
			wantEqual(t, "Bounds", c.shape.Bounds(), c.bounds)
			if got := c.shape.AppendPoints(nil); !slices.Equal(got, c.points) {
				t.Errorf("the points are %v, want %v", got, c.points)
			}
		})
	}
}

func TestShapesAreEqualExactlyWhenMadeAlike(t *testing.T) {
	build := func() []geom.Shape {
		nan := math.NaN()
		return []geom.Shape{
			{}, geom.Box(0, 0), geom.Box(2, 2), geom.Box(2, 1), geom.Box(nan, 1), geom.Circle(1), geom.Capsule(2, 2),
			geom.Polygon(triangle()...), geom.Loop(triangle()...), geom.Polygon(triangle()[:2]...), geom.Polygon(geom.V(nan, 0)),
		}
	}
	first := build()
	runtime.GC()
	for i, a := range build() {
		for j, b := range first {
			if (a == b) != (i == j) {
				t.Errorf("(%v == %v) is %t", a, b, a == b)
			}
		}
	}
}

func TestShapeKeepsItsOwnCopyOfPoints(t *testing.T) {
	points := triangle()
	shape := geom.Polygon(points...)
	points[0], shape.AppendPoints(nil)[0] = geom.V(9, 9), geom.V(8, 8)
	wantEqual(t, "Point(0)", shape.Point(0), triangle()[0])
}

func TestReadingAShapeAllocatesNothing(t *testing.T) {
	shape, points := geom.Polygon(triangle()...), make([]geom.Vec2, 0, 3)
	allocs := testing.AllocsPerRun(10, func() {
		points = shape.AppendPoints(points[:0])
		points[0] = shape.Bounds().Min
	})
	wantEqual(t, "allocations", allocs, 0)
}

func TestUnknownKindPrintsItsNumber(t *testing.T) {
	wantEqual(t, "String", geom.Kind(200).String(), "Kind(200)")
}
