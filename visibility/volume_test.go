package visibility

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func corners(r geom.Rect, pose geom.Pose) []geom.Vec2 {
	return []geom.Vec2{
		pose.Apply(r.Min), pose.Apply(geom.V(r.Max.X, r.Min.Y)), pose.Apply(r.Max), pose.Apply(geom.V(r.Min.X, r.Max.Y)),
	}
}

// clip returns the part of a polygon that is inside a convex, counter-clockwise one.
func clip(polygon, window []geom.Vec2) []geom.Vec2 {
	for i, start := range window {
		edge := window[(i+1)%len(window)].Sub(start)
		var kept []geom.Vec2
		for j, a := range polygon {
			b := polygon[(j+1)%len(polygon)]
			sideA, sideB := edge.Cross(a.Sub(start)), edge.Cross(b.Sub(start))
			if sideA >= 0 {
				kept = append(kept, a)
			}
			if sideA*sideB < 0 {
				kept = append(kept, a.Lerp(b, sideA/(sideA-sideB)))
			}
		}
		polygon = kept
	}
	return polygon
}

func TestOverlapsAgreesWithPlainGeometry(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	vec := func() geom.Vec2 { return geom.V(random.Float64(), random.Float64()).Mul(10) }
	for range 5000 {
		r, center, size, angle := geom.RectAround(vec(), vec().Mul(0.3)), vec(), vec(), random.NormFloat64()*4
		box := corners(geom.RectAround(geom.Vec2{}, size), geom.Pose{Position: center, Rotation: angle})
		if want := len(clip(corners(r, geom.Pose{}), box)) > 0; Box(center, size, angle).Overlaps(r) != want {
			t.Fatalf("box %v overlaps %v: want %t", box, r, want)
		}
		nearest := geom.V(min(max(center.X, r.Min.X), r.Max.X), min(max(center.Y, r.Min.Y), r.Max.Y))
		if want := nearest.Sub(center).Len() <= size.X; Circle(center, size.X).Overlaps(r) != want {
			t.Fatalf("circle at %v of radius %v overlaps %v: want %t", center, size.X, r, want)
		}
	}
}

func TestEdgesCountAsOverlap(t *testing.T) {
	r := geom.Rect{Min: geom.V(3, 4), Max: geom.V(5, 6)}
	for name, volume := range map[string]Volume{
		"region": Region(square(2, 3, 2)), "box": Box(geom.Vec2{}, geom.V(6, 8), 0), "circle": Circle(geom.Vec2{}, 5),
	} {
		if !volume.Overlaps(r) || volume.Overlaps(r.Grow(-1e-9)) {
			t.Errorf("the %s should reach the corner of %v and no further", name, r)
		}
	}
}

func TestVolumeBounds(t *testing.T) {
	center := geom.V(1, 2)
	for _, c := range []struct {
		volume Volume
		size   geom.Vec2
	}{
		{Circle(center, 3), geom.V(6, 6)},
		{Box(center, geom.V(4, 2), math.Pi/2), geom.V(2, 4)},
		{Box(center, geom.V(1, 1), -math.Pi/4), geom.V(math.Sqrt2, math.Sqrt2)},
	} {
		got, ok := c.volume.Bounds()
		if !ok || got.Center().Sub(center).Len() > 1e-12 || got.Size().Sub(c.size).Len() > 1e-12 {
			t.Errorf("got bounds %v, want size %v", got, c.size)
		}
	}
}

func TestBadVolumesCoverNothing(t *testing.T) {
	nan, endless, origin, unit := math.NaN(), math.Inf(1), geom.Vec2{}, geom.V(1, 1)
	for i, volume := range []Volume{
		{},
		Region(square(0, 0, -1)), Region(square(nan, 0, 1)),
		Box(origin, geom.V(1, -1), 1), Box(origin, geom.V(nan, 1), 0), Box(origin, unit, nan), Box(origin, unit, endless),
		Box(geom.V(endless, 0), unit, 0),
		Circle(origin, -1), Circle(origin, nan), Circle(geom.V(0, nan), 1),
	} {
		if _, ok := volume.Bounds(); ok || volume.Overlaps(square(0, 0, endless)) {
			t.Errorf("volume %d, %+v, covers something", i, volume)
		}
	}
}

func TestAVolumeGivesBackItsShape(t *testing.T) {
	at, size := geom.V(3, 4), geom.V(6, 2)
	for _, test := range []struct {
		volume   Volume
		shape    geom.Shape
		rotation float64
	}{
		{Circle(at, 5), geom.Circle(5), 0},
		{Box(at, size, -0.5), geom.Box(6, 2), -0.5},
		{Region(geom.RectAround(at, size)), geom.Box(6, 2), 0},
	} {
		shape, pose, ok := test.volume.Shape()
		if !ok || shape != test.shape || pose.Position != at || math.Abs(pose.Rotation-test.rotation) > 1e-12 {
			t.Errorf("got %v at %v, %t; want %v turned by %v", shape, pose, ok, test.shape, test.rotation)
		}
	}
	for _, volume := range []Volume{{}, Circle(at, math.Inf(1)), Box(at, geom.V(math.Inf(1), 1), 1)} {
		if shape, _, ok := volume.Shape(); ok {
			t.Errorf("an empty or endless volume has the shape %v", shape)
		}
	}
}
