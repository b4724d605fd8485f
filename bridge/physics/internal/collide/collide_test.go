package collide

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// anyNumber favours a coarse grid, where faces lie flat on each other and corners coincide.
func anyNumber(t *rapid.T, low, high int) float64 {
	if rapid.Bool().Draw(t, "on the grid") {
		return float64(rapid.IntRange(2*low, 2*high).Draw(t, "halves")) / 2
	}
	return float64(rapid.IntRange(1000*low, 1000*high).Draw(t, "thousandths")) / 1000
}

func anyVector(t *rapid.T, reach int) geom.Vec2 {
	return geom.V(anyNumber(t, -reach, reach), anyNumber(t, -reach, reach))
}

func anyHull(t *rapid.T) Hull {
	size := geom.V(0.5+anyNumber(t, 0, 2), 0.5+anyNumber(t, 0, 2))
	var g driver.Geometry
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		return Point(anyVector(t, 2))
	case 1:
		g = driver.CircleGeometry(geom.Vec2{}, size.X)
	case 2:
		g = driver.CapsuleGeometry(geom.Vec2{}, geom.V(size.X, 0), size.Y/2)
	case 3:
		g = driver.SegmentGeometry(geom.Vec2{}, geom.V(size.X, 0))
	case 4:
		g = driver.BoxGeometry(geom.RectAround(geom.Vec2{}, size))
	default:
		points := make([]geom.Vec2, rapid.IntRange(3, driver.MaxPoints).Draw(t, "corners"))
		for i := range points {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
			points[i] = geom.V(cos*size.X, sin*size.Y)
		}
		g = driver.PolygonGeometry(points...)
	}
	return Place(&g, geom.Pose{Position: anyVector(t, 2), Rotation: math.Pi * anyNumber(t, 0, 2)}.Affine())
}

// bruteDistance tries the direction of, and the one across, every pair of points.
func bruteDistance(a, b *Hull) float64 {
	points := append(append([]geom.Vec2{}, a.points[:a.count]...), b.points[:b.count]...)
	widest := gapAlong(a, b, geom.V(1, 0))
	for _, p := range points {
		for _, q := range points {
			if line := q.Sub(p).Unit(); p != q {
				widest = max(widest, gapAlong(a, b, line), gapAlong(a, b, line.Perp()))
			}
		}
	}
	return widest
}

func gapAlong(a, b *Hull, axis geom.Vec2) float64 {
	gap := math.Inf(1)
	for _, p := range a.points[:a.count] {
		for _, q := range b.points[:b.count] {
			gap = min(gap, q.Sub(p).Dot(axis))
		}
	}
	return gap - a.Radius - b.Radius
}

// offOutline measures to the nearest edge, which shares no idea with the code under test.
func offOutline(h *Hull, p geom.Vec2) float64 {
	nearest := math.Inf(1)
	for i, from := range h.points[:h.count] {
		edge, share := h.points[(i+1)%h.count].Sub(from), 0.0
		if h.count > 1 {
			share = min(max(p.Sub(from).Dot(edge)/edge.Dot(edge), 0), 1)
		}
		nearest = min(nearest, p.Sub(from.Add(edge.Mul(share))).Len())
	}
	return math.Abs(nearest - h.Radius)
}

func TestDistanceAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			a, b := anyHull(t), anyHull(t)
			got, want := Distance(&a, &b), bruteDistance(&a, &b)
			switch {
			case !(math.Abs(got.Distance-want) <= 1e-8):
				t.Fatalf("the distance is %v, want %v", got.Distance, want)
			case !(math.Abs(gapAlong(&a, &b, got.Normal)-want) <= 1e-8 && math.Abs(got.Normal.Len()-1) <= 1e-12):
				t.Fatalf("the normal %v does not give the distance %v", got.Normal, want)
			case !(offOutline(&a, got.A) <= 1e-7 && offOutline(&b, got.B) <= 1e-7):
				t.Fatalf("the points of %+v are off the outlines of %+v and %+v", got, a, b)
			case Overlap(&a, &b) != (want <= Tolerance):
				t.Fatalf("Overlap is %v at a distance of %v", Overlap(&a, &b), want)
			}
		}
	})
}

func TestCastAgreesWithSmallSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			moving, target, sweep := anyHull(t), anyHull(t), anyVector(t, 6)
			moving = moving.Shifted(sweep.Mul(-0.5))
			checkCast(t, &moving, sweep, &target)
		}
	})
}

func checkCast(t *rapid.T, moving *Hull, sweep geom.Vec2, target *Hull) {
	gapAt := func(fraction float64) float64 {
		moved := moving.Shifted(sweep.Mul(fraction))
		return bruteDistance(&moved, target)
	}
	hit, ok := Cast(moving, sweep, target)
	if depth := -gapAt(0); depth > Tolerance {
		if !ok || hit.Fraction != 0 || math.Abs(hit.Depth-depth) > 1e-8 {
			t.Fatalf("got %+v, %v from a depth of %v", hit, ok, depth)
		}
		return
	}
	free := 1.0
	if ok {
		free = hit.Fraction
		if !(math.Abs(gapAt(free)) <= 1e-8 && offOutline(target, hit.Point) <= 1e-7 && hit.Normal.Dot(sweep) < 0) {
			t.Fatalf("%+v leaves a gap of %v, is off the outline or faces away", hit, gapAt(free))
		}
	}
	for i := range 20 {
		if fraction := free * float64(i) / 19; gapAt(fraction) < -1e-8 {
			t.Fatalf("got %+v, %v, but they overlap at %v", hit, ok, fraction)
		}
	}
}

func TestRaysMeetShapesWithoutArea(t *testing.T) {
	g := driver.SegmentGeometry(geom.V(2, 0), geom.V(4, 0))
	line := Place(&g, geom.Identity())
	for name, c := range map[string]struct{ from, sweep, point, normal geom.Vec2 }{
		"from above": {geom.V(3, 1), geom.V(0, -4), geom.V(3, 0), geom.V(0, 1)},
		"from below": {geom.V(3, -1), geom.V(0, 4), geom.V(3, 0), geom.V(0, -1)},
		"end on":     {geom.V(0, 0), geom.V(8, 0), geom.V(2, 0), geom.V(-1, 0)},
	} {
		want := Hit{Fraction: 0.25, Point: c.point, Normal: c.normal}
		if got, ok := Ray(c.from, c.sweep, &line); !ok || got != want {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, ok, want)
		}
	}
}

func TestLongRayHitsASmallShapeFarFromTheOrigin(t *testing.T) {
	g := driver.CircleGeometry(geom.Vec2{}, 0.01)
	ball := Place(&g, geom.Pose{Position: geom.V(9e5, 9e5)}.Affine())
	hit, ok := Ray(geom.V(-9e5, 9e5+0.006), geom.V(1.9e6, 0), &ball)
	if !ok || hit.Normal.Sub(geom.V(-0.8, 0.6)).Len() > 1e-6 {
		t.Errorf("got %+v, %v, want the normal {-0.8 0.6}", hit, ok)
	}
}
