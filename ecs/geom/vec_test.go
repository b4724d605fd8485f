package geom_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

const tolerance = 1e-12

func wantNear(t *testing.T, what string, got, want geom.Vec2) {
	t.Helper()
	if !(math.Hypot(got.X-want.X, got.Y-want.Y) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestVectorArithmetic(t *testing.T) {
	a, b := geom.V(3, 4), geom.V(-1, 2)
	wantEqual(t, "Add", a.Add(b), geom.V(2, 6))
	wantEqual(t, "Sub", a.Sub(b), geom.V(4, 2))
	wantEqual(t, "Mul", a.Mul(-2), geom.V(-6, -8))
	wantEqual(t, "Neg", b.Neg(), geom.V(1, -2))
	wantEqual(t, "Dot", a.Dot(b), 5)
	wantEqual(t, "Len", a.Len(), 5)
	wantEqual(t, "Lerp", a.Lerp(b, 0.25), geom.V(2, 3.5))
}

func TestUnitKeepsDirectionAndZero(t *testing.T) {
	wantNear(t, "Unit", geom.V(3, -4).Unit(), geom.V(0.6, -0.8))
	wantEqual(t, "Unit of zero", geom.Vec2{}.Unit(), geom.Vec2{})
}

func TestPositiveMeansCounterClockwise(t *testing.T) {
	v := geom.V(2, 1)
	wantEqual(t, "Perp", v.Perp(), geom.V(-1, 2))
	wantNear(t, "Rotate", v.Rotate(math.Pi/2), geom.V(-1, 2))
	wantEqual(t, "Cross with a vector to the left", v.Cross(v.Perp()), 5)
	wantEqual(t, "Angle of up", geom.V(0, 3).Angle(), math.Pi/2)
}

func TestFiniteRejectsNaNAndInfinity(t *testing.T) {
	wantEqual(t, "Finite of the largest numbers", geom.V(math.MaxFloat64, -math.MaxFloat64).Finite(), true)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if geom.V(bad, 0).Finite() || geom.V(0, bad).Finite() {
			t.Errorf("a vector holding %v is finite", bad)
		}
	}
}
