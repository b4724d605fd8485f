package collide

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// maxAdvances bounds a cast. Flat sides take one advance each, and the slowest case,
// a graze of a round side, quarters its gap with each.
const maxAdvances = 64

// Hit is where a cast first meets its target.
type Hit struct {
	// Fraction, from 0 to 1, is how much of the sweep comes before the hit.
	Fraction float64
	// Point is on the target's outline, and Normal is the unit vector out of it there.
	Point, Normal geom.Vec2
	// Depth is above 0 only if the two overlap from the start. Moving the cast shape
	// that far along Normal is then the shortest way out.
	Depth float64
}

// Ray is [Cast] for a point.
func Ray(from, sweep geom.Vec2, target *Hull) (Hit, bool) {
	point := Point(from)
	return Cast(&point, sweep, target)
}

// Cast slides a hull by sweep and returns where it first touches target. One that
// overlaps the target at the start hits at once. One that only touches it there hits
// only if it moves inwards.
//
// The distance is a convex function of the fraction, so Newton's method never
// overshoots its first root, and lands on it exactly where a side is flat.
func Cast(moving *Hull, sweep geom.Vec2, target *Hull) (Hit, bool) {
	length := math.Sqrt(sweep.Dot(sweep))
	parallel := length * 1e-12 // closing no faster than this is rounding
	at, fraction := *moving, 0.0
	gap, axis := widestGap(&at, target, math.Inf(1))
	if gap < -Tolerance {
		return Hit{Point: witness(&at, target, gap, axis).B, Normal: axis.Neg(), Depth: -gap}, true
	}
	for range maxAdvances {
		closing := sweep.Dot(axis)
		if closing <= parallel || gap-closing*(1-fraction) > Tolerance {
			return Hit{}, false
		}
		fraction = min(fraction+max(gap, 0)/closing, 1)
		at = moving.Shifted(sweep.Mul(fraction))
		approach := axis
		if gap, axis = widestGap(&at, target, math.Inf(1)); gap <= Tolerance {
			// A corner, or a line seen end on, has normals that the cast did not come in by.
			if sweep.Dot(axis) <= parallel {
				axis = approach
			}
			break
		}
	}
	return Hit{Fraction: fraction, Point: witness(&at, target, gap, axis).B, Normal: axis.Neg()}, true
}
