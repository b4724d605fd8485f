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

// part is a convex part of a polygon, as indices of its points.
type part struct {
	corners [driver.MaxPoints]int32
	count   int32
}

func (c *Cutter) cutPolygon(points []geom.Vec2) error {
	points = tidy(points, driver.MinEdge)
	if err := c.partition(points); err != nil {
		return err
	}
	if c.addPieces(points, c.parts, false); len(c.pieces) == 0 {
		return ErrNoArea
	}
	return nil
}

// partition makes a tidy polygon counter-clockwise, and fills c.parts.
func (c *Cutter) partition(points []geom.Vec2) error {
	if c.parts = c.parts[:0]; len(points) < 3 {
		return ErrNoArea
	}
	if area(points) < 0 {
		slices.Reverse(points)
	}
	if c.sweep.crosses(points) || !c.clipEars(points) {
		return ErrCrossing
	}
	return nil
}

// addPieces adds the parts that are fit for a backend. Those of a mirrored polygon are clockwise.
func (c *Cutter) addPieces(points []geom.Vec2, parts []part, mirrored bool) {
	var room [driver.MaxPoints]geom.Vec2
	for _, p := range parts {
		piece := room[:0]
		for _, i := range p.corners[:p.count] {
			piece = append(piece, points[i])
		}
		if mirrored {
			slices.Reverse(piece)
		}
		if piece = withoutDents(piece); area(piece) >= minArea {
			c.pieces = append(c.pieces, driver.PolygonGeometry(piece...))
		}
	}
}

// clipEars cuts convex pieces off a simple counter-clockwise polygon until none
// of it is left. It reports false if rounding leaves it with nothing to cut.
func (c *Cutter) clipEars(points []geom.Vec2) bool {
	count := len(points)
	c.ring = c.ring[:0]
	for i, p := range points {
		c.ring = append(c.ring, corner{at: p, previous: (i + count - 1) % count, next: (i + 1) % count})
	}
	c.corners.build(points)
	// One round is enough, unless rounding hid an ear behind a corner that has gone since.
	for c.corners.unclipped() >= 3 {
		before := c.corners.unclipped()
		c.clipRound()
		if c.corners.unclipped() == before {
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
	for i := 0; i < len(c.queue) && c.corners.unclipped() >= 3; i++ {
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
	c.corners.clip(i)
}

// clipAfter cuts off the ear that follows base, and with it as many more as keep
// the piece convex. It reports whether the ring got shorter.
func (c *Cutter) clipAfter(base int) bool {
	next := c.ring[base].next
	p := part{[driver.MaxPoints]int32{int32(base), int32(next)}, 2}
	first, second := c.ring[base].at, c.ring[next].at
	for p.count < driver.MaxPoints && c.corners.unclipped() >= 3 {
		tip := c.ring[base].next
		far := c.ring[tip].next
		before, last, added := c.ring[p.corners[p.count-2]].at, c.ring[tip].at, c.ring[far].at
		if p.count == 2 && turn(first, last, added) == 0 {
			c.clip(tip)
			return true
		}
		convex := turn(before, last, added) >= 0 && turn(added, first, second) >= 0
		if !convex || !c.isEar(base, tip, far) {
			break
		}
		p.corners[p.count] = int32(far)
		p.count++
		c.clip(tip)
	}
	if p.count > 2 {
		c.parts = append(c.parts, p)
	}
	return p.count > 2
}

// isEar reports whether three corners in a row make a triangle that lies inside the ring.
func (c *Cutter) isEar(base, tip, far int) bool {
	p, q, r := c.ring[base].at, c.ring[tip].at, c.ring[far].at
	return turn(p, q, r) > 0 && !c.corners.anyNear([3]geom.Vec2{p, q, r}, func(i int) bool {
		other := &c.ring[i]
		return !other.clipped && i != base && i != tip && i != far &&
			turn(r, p, other.at) >= 0 && turn(p, q, other.at) >= 0 && turn(q, r, other.at) >= 0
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

// tidy drops, in place, the points of a polygon that are in line, or closer than gap.
func tidy(points []geom.Vec2, gap float64) []geom.Vec2 {
	for {
		if points = weld(points, true, gap); len(points) < 3 {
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

// withoutDents tidies a part in place. A corner that was in line to within rounding may bend inwards once it is stretched.
func withoutDents(points []geom.Vec2) []geom.Vec2 {
	points = tidy(points, driver.MinEdge)
	for i, p := range points {
		if turn(points[(i+len(points)-1)%len(points)], p, points[(i+1)%len(points)]) < 0 {
			return withoutDents(slices.Delete(points, i, i+1))
		}
	}
	return points
}

// area is negative for a clockwise polygon.
func area(points []geom.Vec2) float64 {
	var twice float64
	for i := 2; i < len(points); i++ {
		twice += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
	}
	return twice / 2
}
