package outline

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// leafRun is how many corners in a row are searched one by one.
const leafRun = 16

// runs is a binary tree over a polygon's corners in their own order, which keeps near
// ones together without any sorting. Node 1 is the root, and 2n and 2n+1 halve node n.
type runs struct {
	nodes []run
	// margin exceeds what turn takes for rounding, so no search misses a touch.
	margin float64
	// visited counts the nodes that searches have looked at.
	visited int
}

// run is some corners in a row. Its bounds also hold the edges that start at them.
type run struct {
	bounds    geom.Rect
	unclipped int
}

func (t *runs) build(points []geom.Vec2) {
	leaves := 1 << bits.Len(uint((len(points)-1)/leafRun))
	t.nodes = slices.Grow(t.nodes[:0], 2*leaves)[:2*leaves]
	clear(t.nodes)
	for i, p := range points {
		t.nodes[leaves+i/leafRun].join(run{boundsOf(p, points[(i+1)%len(points)]), 1})
	}
	for node := 2*leaves - 1; node > 1; node-- {
		t.nodes[node/2].join(t.nodes[node])
	}
	t.margin = 10 * inLineAngle * t.nodes[1].bounds.Size().Len()
}

func (r *run) join(other run) {
	switch {
	case r.unclipped == 0:
		*r = other
	case other.unclipped > 0:
		*r = run{r.bounds.Union(other.bounds), r.unclipped + other.unclipped}
	}
}

func (t *runs) unclipped() int { return t.nodes[1].unclipped }

// clip lets searches pass over a run once all its corners are gone.
func (t *runs) clip(corner int) {
	for node := len(t.nodes)/2 + corner/leafRun; node > 0; node /= 2 {
		t.nodes[node].unclipped--
	}
}

// anyNear reports whether found is true of any run of corners, from first to before end,
// that comes near an edge or a counter-clockwise triangle. End may lie past the last corner.
func (t *runs) anyNear(figure []geom.Vec2, found func(first, end int) bool) bool {
	bounds := boundsOf(figure[0], figure[1]).Union(boundsOf(figure[1], figure[len(figure)-1])).Grow(t.margin)
	for node, leaves := 1, len(t.nodes)/2; ; {
		t.visited++
		if r := &t.nodes[node]; r.unclipped > 0 && bounds.Overlaps(r.bounds) && !t.outside(figure, r.bounds) {
			if node < leaves {
				node *= 2
				continue
			}
			if first := (node - leaves) * leafRun; found(first, first+leafRun) {
				return true
			}
		}
		node++ // on to the next sibling of this node, or of the nearest above that has one
		if node >>= bits.TrailingZeros(uint(node)); node == 1 {
			return false
		}
	}
}

// outside reports whether all of bounds is to the right of one side of a figure.
func (t *runs) outside(figure []geom.Vec2, bounds geom.Rect) bool {
	center, half := bounds.Center(), bounds.Size().Mul(0.5).Add(geom.V(t.margin, t.margin))
	from := figure[len(figure)-1]
	for _, to := range figure {
		side := to.Sub(from)
		if side.Cross(center.Sub(from))+math.Abs(side.X)*half.Y+math.Abs(side.Y)*half.X < 0 {
			return true
		}
		from = to
	}
	return false
}

func boundsOf(a, b geom.Vec2) geom.Rect {
	return geom.Rect{Min: a, Max: a}.Union(geom.Rect{Min: b, Max: b})
}
