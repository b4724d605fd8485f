package outline

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// gridPolygon reads points with small whole coordinates, which are often repeated or
// in line, and on which arithmetic is exact. Most such polygons cross themselves, so
// it can untangle them.
func gridPolygon(data []byte, side uint8, untangle bool) (ring []geom.Vec2) {
	const mostPoints = 48
	for i := 0; i+1 < len(data) && len(ring) < mostPoints; i += 2 {
		ring = append(ring, geom.V(float64(int(data[i])%(int(side)+1)), float64(int(data[i+1])%(int(side)+1))))
	}
	for untangle {
		untangle = false
		for i := range ring {
			for j := i + 2; j < len(ring); j++ {
				a, b, p, q := ring[i], ring[i+1], ring[j], ring[(j+1)%len(ring)]
				if leftOf(a, b, p)*leftOf(a, b, q) < 0 && leftOf(p, q, a)*leftOf(p, q, b) < 0 {
					slices.Reverse(ring[i+1 : j+1]) // this shortens the outline, so it ends
					untangle = true
				}
			}
		}
	}
	return ring
}

func leftOf(a, b, p geom.Vec2) float64 { return b.Sub(a).Cross(p.Sub(a)) }

// isSimple is exact for a gridPolygon.
func isSimple(ring []geom.Vec2) bool {
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		for k := 2; k < len(ring); k++ {
			p, q := ring[(i+k)%len(ring)], ring[(i+k+1)%len(ring)]
			touches := leftOf(a, b, p) == 0 && p.Sub(a).Dot(p.Sub(b)) <= 0
			if touches || leftOf(a, b, p)*leftOf(a, b, q) < 0 && leftOf(p, q, a)*leftOf(p, q, b) < 0 {
				return false
			}
		}
	}
	return len(ring) >= 3
}

// sharedArea returns the signed area of the part of a polygon that is inside a convex one.
func sharedArea(polygon, convex []geom.Vec2) float64 {
	for i, a := range convex {
		b := convex[(i+1)%len(convex)]
		var kept []geom.Vec2
		for j, p := range polygon {
			q := polygon[(j+1)%len(polygon)]
			from, to := leftOf(a, b, p), leftOf(a, b, q)
			if from >= 0 {
				kept = append(kept, p)
			}
			if (from >= 0) != (to >= 0) {
				kept = append(kept, p.Add(q.Sub(p).Mul(from/(from-to))))
			}
		}
		polygon = kept
	}
	return area(polygon)
}

func perimeter(ring []geom.Vec2) (length float64) {
	for i, p := range ring {
		length += p.Sub(ring[(i+1)%len(ring)]).Len()
	}
	return length
}

// wantTiling checks that the pieces are fit for a backend, and cover the polygon once, to within an area of slack.
func wantTiling(t *testing.T, polygon []geom.Vec2, pieces []driver.Geometry, slack float64) {
	t.Helper()
	var total, inside, twice float64
	for i := range pieces {
		corners := pieces[i].Points[:pieces[i].Count]
		for j, a := range corners {
			b := corners[(j+1)%len(corners)]
			for k := 2; k < max(len(corners), 3); k++ {
				if !(leftOf(a, b, corners[(j+k)%len(corners)]) > 0 && b.Sub(a).Len() >= driver.MinEdge) {
					t.Fatalf("%v has the unfit piece %v", polygon, corners)
				}
			}
		}
		if mass := pieces[i].Mass(1); !(mass.Total > 0 && mass.Inertia > 0) {
			t.Fatalf("%v has the piece %v, of mass %+v", polygon, corners, mass)
		}
		total += area(corners)
		inside += math.Abs(sharedArea(polygon, corners))
		for _, other := range pieces[:i] {
			twice += sharedArea(other.Points[:other.Count], corners)
		}
	}
	if whole := math.Abs(area(polygon)); len(pieces) == 0 || !(max(math.Abs(whole-inside), total-inside, twice) <= slack) {
		t.Fatalf("%v has the area %v, but its %d pieces cover %v of it, %v outside it and %v twice", polygon, whole, len(pieces), inside, total-inside, twice)
	}
}

func FuzzCutPolygon(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 200 {
		data := make([]byte, 6+2*random.IntN(30))
		for j := range data {
			data[j] = byte(random.Uint32())
		}
		f.Add(data, uint8(255>>(i%6)), i%8 != 0, int8(random.IntN(40)-24), int8(i%3*random.IntN(20)), uint8(i%4/2*i), uint8(i%5*5), uint8(i%7*i))
	}
	var cutter Cutter
	f.Fuzz(func(t *testing.T, data []byte, side uint8, untangle bool, size, squash int8, turn, away, shake uint8) {
		ring := gridPolygon(data, side, untangle)
		simple := isSimple(ring)
		cell := geom.V(math.Exp2(float64(size%26)/2), math.Exp2(float64(size%26)/2-float64(squash%40)/2))
		at := geom.Pose{Position: geom.V(0.7, -0.3).Mul(math.Exp2(float64(away%21)) - 1), Rotation: float64(turn) * math.Pi / 64}.Affine().Mul(scale(cell.X, -cell.Y))
		placed := make([]geom.Vec2, len(ring))
		for i := range ring {
			if shake != 0 { // points that were in line or the same are now nearly so
				ring[i] = ring[i].Add(geom.V(math.Exp2(-6-float64(shake%48)), 0).Rotate(float64(i * int(shake))))
			}
			placed[i] = at.Apply(ring[i])
		}
		// No corner is near enough to an edge to be welded or taken for touching it.
		roomy := simple && shake == 0 && min(cell.X, cell.Y) >= 4*driver.MinEdge && max(cell.X/cell.Y, cell.Y/cell.X) <= 64

		pieces, err := cutter.Cut(geom.Polygon(ring...), at)
		switch {
		case err == nil && roomy:
			wantTiling(t, placed, pieces, 1e-8*perimeter(placed)+float64(len(ring))*minArea)
		case err == nil:
			wantTiling(t, placed, pieces, driver.MinEdge*perimeter(placed))
		case roomy && !errors.Is(err, ErrHuge):
			t.Fatalf("%v is simple, but was told to %v", placed, err)
		}
	})
}

// A box, circle or capsule becomes a polygon when it is stretched or sheared.
func FuzzCutStretched(f *testing.F) {
	for i := range uint8(60) {
		f.Add(i, int8(i*7), int8(i*11), int8(i*29), i*5, i%4*i)
	}
	var cutter Cutter
	f.Fuzz(func(t *testing.T, kind uint8, width, height, stretch int8, turn, away uint8) {
		w, h, factor := math.Exp2(float64(width)/12), math.Exp2(float64(height)/12), math.Exp2(float64(stretch)/16)
		shape := []geom.Shape{geom.Box(w, h), geom.Circle(w), geom.Capsule(w, h)}[kind%3]
		at := scale(factor, 1).Mul(geom.Pose{Position: geom.V(0, math.Exp2(float64(away%20))-1), Rotation: float64(turn) * math.Pi / 64}.Affine())
		size, radius := shape.Size(), shape.Radius()
		pieces, err := cutter.Cut(shape, at)
		if err != nil {
			if thinnest := min(size.X, size.Y) * min(factor, 1); thinnest > 10*driver.MinEdge && !errors.Is(err, ErrHuge) {
				t.Fatalf("%v under %v was told to %v", shape, at, err)
			}
			return
		}
		var total float64
		for i := range pieces {
			if total += pieces[i].Mass(1).Total; pieces[i].Count > 2 {
				wantTiling(t, pieces[i].Points[:pieces[i].Count], pieces[i:i+1], 1e-6*(1+total))
			}
		}
		exact, slack := factor*(size.X*size.Y-(4-math.Pi)*radius*radius), 2*driver.MinEdge*(size.X+size.Y)*max(factor, 1)
		if !(total <= exact+slack && total >= 0.988*exact-slack) {
			t.Fatalf("%v under %v has the area %v, but its pieces cover %v", shape, at, exact, total)
		}
	})
}
