package collide

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Pierce is a quick [Ray] for the plain cases, in the shape's own space: the line passes well clear of a
// polygon, or comes from outside and crosses a side well away from its corners. In any other, sure is false.
func Pierce(from, sweep geom.Vec2, g *driver.Geometry) (hit Hit, ok, sure bool) {
	const margin = 10 * JoinGap
	if g.Count < 3 || g.Radius != 0 {
		return Hit{}, false, false
	}
	// Counter-clockwise, the side that faces the ray runs from its left to its right.
	points, clearance := g.Points[:g.Count], margin*(math.Abs(sweep.X)+math.Abs(sweep.Y))
	var start, end geom.Vec2
	a := points[len(points)-1]
	wasLeft := sweep.Cross(a.Sub(from)) > 0
	for _, b := range points {
		left := sweep.Cross(b.Sub(from))
		if math.Abs(left) <= clearance {
			return Hit{}, false, false
		}
		if wasLeft && left < 0 {
			start, end, ok = a, b, true
		}
		a, wasLeft = b, left > 0
	}
	if !ok {
		return Hit{}, false, true
	}
	normal := unit(geom.V(end.Y-start.Y, start.X-end.X))
	gap, closing := from.Sub(start).Dot(normal), -sweep.Dot(normal)
	if gap <= margin || gap >= closing-margin {
		return Hit{}, false, gap > closing+margin
	}
	point := from.Add(sweep.Mul(gap / closing))
	return Hit{Fraction: gap / closing, Point: point.Sub(normal.Mul(point.Sub(start).Dot(normal))), Normal: normal}, true, true
}
