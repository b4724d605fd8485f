package geom_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func sheared() geom.Affine {
	return geom.Affine{X: geom.V(2, 1), Y: geom.V(-3, 4), Origin: geom.V(5, -6)}
}

func TestPoseTurnsThenShifts(t *testing.T) {
	pose, point := geom.Pose{Position: geom.V(10, 0), Rotation: math.Pi / 2}, geom.V(2, 1)
	wantNear(t, "Apply", pose.Apply(point), geom.V(9, 2))
	wantNear(t, "Affine().Apply", pose.Affine().Apply(point), geom.V(9, 2))
}

func TestPoseLerpDoesNotWrapAngles(t *testing.T) {
	from, to := geom.Pose{Position: geom.V(2, 0), Rotation: 1}, geom.Pose{Position: geom.V(6, 4), Rotation: 9}
	wantEqual(t, "Lerp", from.Lerp(to, 0.25), geom.Pose{Position: geom.V(3, 1), Rotation: 3})
}

func TestAffineShiftsPointsButNotVectors(t *testing.T) {
	v := geom.V(1, 2)
	wantEqual(t, "ApplyVector", sheared().ApplyVector(v), geom.V(-4, 9))
	wantEqual(t, "Apply", sheared().Apply(v), geom.V(1, 3))
	wantEqual(t, "Identity().Apply", geom.Identity().Apply(v), v)
}

func TestMulAppliesTheInnerMapFirst(t *testing.T) {
	inner, point := geom.Pose{Position: geom.V(1, 7), Rotation: 0.7}.Affine(), geom.V(-2, 3)
	wantNear(t, "Mul", sheared().Mul(inner).Apply(point), sheared().Apply(inner.Apply(point)))
}

func TestDetIsSignedArea(t *testing.T) {
	wantEqual(t, "Det", sheared().Det(), 11)
	wantEqual(t, "Det of a mirror", geom.Affine{X: geom.V(-2, 0), Y: geom.V(0, 3)}.Det(), -6)
}

func TestInverseUndoesTheMap(t *testing.T) {
	inverse, ok := sheared().Inverse()
	wantEqual(t, "ok", ok, true)
	for _, point := range []geom.Vec2{{}, {X: 1}, {Y: 1}} {
		wantNear(t, "there and back", inverse.Apply(sheared().Apply(point)), point)
	}
}

func TestFlatOrNonFiniteMapsHaveNoInverse(t *testing.T) {
	x, y := geom.V(1, 0), geom.V(0, 1)
	for _, a := range []geom.Affine{
		{},
		{X: geom.V(1, 2), Y: geom.V(2, 4)},
		{X: geom.V(math.NaN(), 0), Y: y},
		{X: x, Y: geom.V(0, math.Inf(1))},
		{X: x, Y: y, Origin: geom.V(math.Inf(-1), 0)},
	} {
		if inverse, ok := a.Inverse(); ok || inverse != (geom.Affine{}) {
			t.Errorf("the inverse of %v is %v, %t", a, inverse, ok)
		}
	}
}
