package merge

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// link returns an edge as a segment with its neighbours. They are put 1 m away, so that their lengths change nothing.
func (m *Merger) link(e *edge) driver.Shape {
	shape := e.piece.Shape
	g := &shape.Geometry
	if e.piece.polygon() {
		*g = driver.SegmentGeometry(e.from, e.to)
	}
	if !g.HasBefore {
		g.Points[0], g.Before, g.HasBefore = m.join(e, e.from, e.along.Neg(), -1)
	}
	if !g.HasAfter {
		g.Points[1], g.After, g.HasAfter = m.join(e, e.to, e.along, 1)
	}
	return shape
}

// inset is deeper than anything rests in a surface, and narrower than anything that could slip through.
const inset = 2 * driver.Skin

// join returns where one end of an edge is put, and its neighbour's far point if it has one.
//
// A link has one neighbour, so it cannot hide its end from both sides. Where a platform carries on from
// the top of a wall, the wall stops short: what slides from the top to the platform would catch on it.
func (m *Merger) join(e *edge, end, heading geom.Vec2, hand float64) (point, neighbour geom.Vec2, joined bool) {
	solid, thin := m.waysOn(e, end, heading, hand)
	if solid.turn > straight && thin.turn < solid.turn { // from a solid's convex corner, but not from the middle of a wall
		otherSide := solid.turn - thin.turn - math.Pi
		if solid.exists() && thin.turn < otherSide && e.to.Sub(e.from).Len() > 3*inset {
			end = end.Sub(heading.Mul(inset))
		}
		solid = thin
	}
	if !solid.exists() {
		return end, geom.Vec2{}, false
	}
	return end, end.Add(solid.direction), true
}

const straight, reverse = 1e-6, math.Pi - 1e-3 // turns

// way is an edge that leaves a corner. Its turn is the angle away from the air: above 0 at a convex corner.
type way struct {
	direction geom.Vec2
	turn      float64
}

func (w way) exists() bool { return !math.IsInf(w.turn, 1) }

// waysOn returns the side of a solid, and the platform or line, that something sliding along e meets next at
// one of its ends. It arrives with a heading, and has the air on its right if hand is 1, or on its left if -1.
func (m *Merger) waysOn(e *edge, end, heading geom.Vec2, hand float64) (solid, thin way) {
	solid, thin = way{turn: math.Inf(1)}, way{turn: math.Inf(1)}
	for i := range m.edges {
		other := &m.edges[i]
		direction := other.along
		switch {
		case other == e:
			continue
		case meet(other.to, end):
			direction = direction.Neg()
		case !meet(other.from, end):
			continue
		}
		turn := hand * math.Atan2(heading.Cross(direction), heading.Dot(direction))
		if math.Abs(turn) > reverse || other.piece.Filter != e.piece.Filter {
			continue
		}
		if !e.piece.solid() { // it may be met from either side
			turn = math.Abs(turn)
		}
		best := &thin
		if other.piece.solid() && e.piece.solid() {
			best = &solid
		}
		if turn < best.turn {
			*best = way{direction, turn}
		}
	}
	return solid, thin
}

// meet allows for an edge too short to keep between the two.
func meet(a, b geom.Vec2) bool {
	return math.Abs(a.X-b.X) <= 2*Tolerance && math.Abs(a.Y-b.Y) <= 2*Tolerance
}
