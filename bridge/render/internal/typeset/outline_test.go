package typeset

import (
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func pointsOf(shape geom.Shape) (c contour) {
	for i := range shape.NumPoints() {
		c = append(c, shape.Point(i))
	}
	return c
}

func inkedBy(contours []contour, point geom.Vec2) bool {
	turns := 0
	for _, c := range contours {
		turns += c.winding(point)
	}
	return turns != 0
}

// checkOutline holds the areas to the non-zero rule, and the contours to the edge of the ink.
func checkOutline(t *testing.T, contours []contour, random *rand.Rand) {
	t.Helper()
	outline := trace(contours)
	var areas []contour
	for _, area := range outline.Areas {
		areas = append(areas, pointsOf(area))
	}
	for range 200 {
		point, coats := geom.V(random.Float64(), random.Float64()), 0
		for _, area := range areas {
			coats += area.winding(point) & 1
		}
		if want := inkedBy(contours, point); coats > 1 || (coats == 1) != want {
			t.Fatalf("%v is painted %d times, and is ink: %t, in %v", point, coats, want, contours)
		}
	}
	for _, loop := range outline.Contours {
		for _, e := range edgesOf([]contour{pointsOf(loop)}) {
			at, aside := e.from.Lerp(e.to, 0.37), e.to.Sub(e.from).Unit().Perp().Mul(1e-8)
			if inkedBy(contours, at.Add(aside)) == inkedBy(contours, at.Sub(aside)) {
				t.Fatalf("%v is no edge of the ink of %v", e, contours)
			}
		}
	}
}

// On a coarse grid, edges often coincide, touch and cross three at a point.
func TestOutlinesFillByTheNonZeroRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		contours, grid := make([]contour, 1+random.IntN(4)), 2+random.IntN(9)
		for i := range contours {
			for range 3 + random.IntN(5) {
				contours[i] = append(contours[i], geom.V(float64(random.IntN(grid+1)), float64(random.IntN(grid+1))).Mul(1/float64(grid)))
			}
		}
		checkOutline(t, contours, random)
	}
}

func TestATangleIsLeftAsItIs(t *testing.T) {
	var star contour
	for i := range 501 {
		star = append(star, geom.V(1, 0).Rotate(3.1*float64(i)))
	}
	if got := union([]contour{star}); len(got) != 1 || len(got[0]) != len(star) {
		t.Errorf("a star with some 100,000 crossings became %d contours", len(got))
	}
}
