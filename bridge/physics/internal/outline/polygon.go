package outline

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// minArea is the size below which a piece is a sliver, and is left out.
const minArea = driver.MinEdge * driver.MinEdge / 4

// inLineAngle is the bend, in radians, that is put down to rounding.
const inLineAngle = 1e-9

// corner is a point of what is left of a polygon, linked to its neighbours.
type corner struct {
	at              geom.Vec2
	previous, next  int
	clipped, queued bool
}

func (c *Cutter) cutPolygon(points []geom.Vec2) error {
	points = tidy(points)
	if len(points) < 3 {
		return ErrNoArea
	}
	if area(points) < 0 {
		slices.Reverse(points)
	}
	c.runs.build(points)
	if c.crossesItself(points) || !c.clipEars(points) {
		return ErrCrossing
	}
	if len(c.pieces) == 0 {
		return ErrNoArea
	}
	return nil
}

// clipEars cuts convex pieces off a simple counter-clockwise polygon until none
// of it is left. It reports false if rounding leaves it with nothing to cut.
func (c *Cutter) clipEars(points []geom.Vec2) bool {
	count := len(points)
	c.ring = c.ring[:0]
	for i, p := range points {
		c.ring = append(c.ring, corner{at: p, previous: (i + count - 1) % count, next: (i + 1) % count})
	}
	// One round is enough, unless rounding hid an ear behind a corner that has gone since.
	for c.runs.unclipped() >= 3 {
		before := c.runs.unclipped()
		c.clipRound()
		if c.runs.unclipped() == before {
			return false
		}
	}
	return true
}

// clipRound tries every corner, and again those beside a cut, since only they can become ears.
func (c *Cutter) clipRound() {
	c.queue = c.queue[:0]
	for i := range c.ring {
		c.enqueue(i)
	}
	for i := 0; i < len(c.queue) && c.runs.unclipped() >= 3; i++ {
		base := c.queue[i]
		if c.ring[base].queued = false; !c.ring[base].clipped && c.clipAfter(base) {
			c.enqueue(c.ring[base].previous)
			c.enqueue(base)
		}
	}
}

func (c *Cutter) enqueue(i int) {
	if corner := &c.ring[i]; !corner.queued && !corner.clipped {
		corner.queued, c.queue = true, append(c.queue, i)
	}
}

func (c *Cutter) clip(i int) {
	tip := &c.ring[i]
	c.ring[tip.previous].next, c.ring[tip.next].previous, tip.clipped = tip.next, tip.previous, true
	c.runs.clip(i)
}

// clipAfter cuts off the ear that follows base, and with it as many more as keep
// the piece convex. It reports whether the ring got shorter.
func (c *Cutter) clipAfter(base int) bool {
	var room [driver.MaxPoints]geom.Vec2
	piece := append(room[:0], c.ring[base].at, c.ring[c.ring[base].next].at)
	for len(piece) < driver.MaxPoints && c.runs.unclipped() >= 3 {
		tip := c.ring[base].next
		far := c.ring[tip].next
		first, last, added := piece[0], c.ring[tip].at, c.ring[far].at
		if len(piece) == 2 && turn(first, last, added) == 0 {
			c.clip(tip)
			return true
		}
		convex := turn(piece[len(piece)-2], last, added) >= 0 && turn(added, first, piece[1]) >= 0
		if !convex || !c.isEar(base, tip, far) {
			break
		}
		piece = append(piece, added)
		c.clip(tip)
	}
	if len(piece) == 2 {
		return false
	}
	if piece = tidy(piece); isConvex(piece) && area(piece) >= minArea {
		c.pieces = append(c.pieces, driver.PolygonGeometry(piece...))
	}
	return true
}

// isEar reports whether three corners in a row make a triangle that lies inside the ring.
func (c *Cutter) isEar(base, tip, far int) bool {
	p, q, r := c.ring[base].at, c.ring[tip].at, c.ring[far].at
	return turn(p, q, r) > 0 && !c.runs.anyNear([]geom.Vec2{p, q, r}, func(first, end int) bool {
		for i := first; i < min(end, len(c.ring)); i++ {
			if other := &c.ring[i]; !other.clipped && i != base && i != tip && i != far &&
				turn(r, p, other.at) >= 0 && turn(p, q, other.at) >= 0 && turn(q, r, other.at) >= 0 {
				return true
			}
		}
		return false
	})
}

// turn returns 1 if the path through three points bends left, -1 if right, and 0
// if they are in line to within rounding.
func turn(a, b, c geom.Vec2) int {
	in, out := b.Sub(a), c.Sub(b)
	switch cross := in.Cross(out); {
	case cross*cross <= inLineAngle*inLineAngle*in.Dot(in)*out.Dot(out):
		return 0
	case cross > 0:
		return 1
	}
	return -1
}

// tidy drops, in place, the points of a polygon that are repeated or in line.
func tidy(points []geom.Vec2) []geom.Vec2 {
	for {
		if points = weld(points, true); len(points) < 3 {
			return points
		}
		kept, before := points[:0], points[len(points)-1]
		for i, p := range points {
			if turn(before, p, points[(i+1)%len(points)]) != 0 {
				kept, before = append(kept, p), p
			}
		}
		if len(kept) == len(points) {
			return points
		}
		points = kept
	}
}

func isConvex(points []geom.Vec2) bool {
	for i, p := range points {
		if turn(p, points[(i+1)%len(points)], points[(i+2)%len(points)]) <= 0 {
			return false
		}
	}
	return len(points) >= 3
}

// area is negative for a clockwise polygon.
func area(points []geom.Vec2) float64 {
	var twice float64
	for i := 2; i < len(points); i++ {
		twice += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
	}
	return twice / 2
}

// crossesItself reports whether two edges that are not neighbours share a point.
func (c *Cutter) crossesItself(points []geom.Vec2) bool {
	count := len(points)
	for i := range count - 2 {
		a, b := points[i], points[i+1]
		bounds := boundsOf(a, b)
		crosses := func(first, end int) bool {
			for j := max(first, i+2); j < min(end, count, count+i-1); j++ {
				p, q := points[j], points[(j+1)%count]
				if bounds.Overlaps(boundsOf(p, q)) && turn(a, b, p)*turn(a, b, q) <= 0 && turn(p, q, a)*turn(p, q, b) <= 0 {
					return true
				}
			}
			return false
		}
		if c.runs.anyNear(points[i:i+2], crosses) {
			return true
		}
	}
	return false
}
