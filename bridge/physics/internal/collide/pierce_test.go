package collide

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func TestPierceAgreesWithRayWheneverItIsSure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target := anyHull(t)
		g := driver.Geometry{Count: uint8(target.count), Radius: target.Radius, Points: target.points}
		for range 20 {
			from, sweep := anyVector(t, 4), anyVector(t, 6)
			got, ok, sure := Pierce(from, sweep, &g)
			want, hits := Ray(from, sweep, &target)
			off := math.Abs(got.Fraction-want.Fraction) + got.Point.Sub(want.Point).Len() + got.Normal.Sub(want.Normal).Len() + want.Depth
			if ok && !sure || sure && (ok != hits || off > 10*Tolerance) {
				t.Fatalf("got %+v, %v; want %+v, %v", got, ok, want, hits)
			}
		}
	})
}
