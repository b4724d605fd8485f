package outline

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// sweep finds a crossing by the method of Shamos and Hoey. A line passes over the corners from
// left to right, and the edges that it meets are kept in a treap from bottom to top. The first
// two to cross are neighbours in it before they do, so only new neighbours are compared.
type sweep struct {
	points []geom.Vec2
	order  []int
	edges  []edge // the i-th begins at corner i
	// visited counts the edges that searches have looked at.
	visited int
}

type edge struct {
	left, right  geom.Vec2
	index        int
	priority     uint64
	below, above *edge
}

func leftFirst(a, b geom.Vec2) int {
	if a.X != b.X {
		return cmp.Compare(a.X, b.X)
	}
	return cmp.Compare(a.Y, b.Y)
}

// crosses reports whether two edges of a tidy polygon that are not neighbours share a point.
func (s *sweep) crosses(points []geom.Vec2) bool {
	s.start(points)
	var met *edge
	for k, i := range s.order {
		at, low, high := points[i], &s.edges[i], &s.edges[(i+len(points)-1)%len(points)]
		if k > 0 && at == points[s.order[k-1]] {
			return true
		}
		below, rest := s.split(met, func(e *edge) bool { return e != low && e != high && e.side(at) > 0 })
		_, above := s.split(rest, func(e *edge) bool { return e == low || e == high }) // these end here
		if low.side(high.right) < 0 {
			low, high = high, low
		}
		last := below.highest()
		for _, e := range [...]*edge{low, high} {
			if e.left != at {
				continue
			}
			if s.touch(last, e) {
				return true
			}
			below, last = join(below, e), e
		}
		if s.touch(last, above.lowest()) {
			return true
		}
		met = join(below, above)
	}
	return false
}

func (s *sweep) start(points []geom.Vec2) {
	s.points, s.order, s.edges = points, indices(s.order, len(points)), s.edges[:0]
	slices.SortFunc(s.order, func(i, j int) int { return leftFirst(points[i], points[j]) })
	var random rand.PCG
	for i, left := range points {
		right := points[(i+1)%len(points)]
		if leftFirst(left, right) > 0 {
			left, right = right, left
		}
		s.edges = append(s.edges, edge{left: left, right: right, index: i, priority: random.Uint64()})
	}
}

// side is positive for a point above the edge.
func (e *edge) side(p geom.Vec2) float64 { return e.right.Sub(e.left).Cross(p.Sub(e.left)) }

func (s *sweep) touch(e, f *edge) bool {
	if e == nil || f == nil {
		return false
	}
	count, gap := len(s.points), max(e.index-f.index, f.index-e.index)
	a, b, p, q := s.points[e.index], s.points[(e.index+1)%count], s.points[f.index], s.points[(f.index+1)%count]
	return gap > 1 && gap < count-1 && boundsOf(a, b).Overlaps(boundsOf(p, q)) &&
		turn(a, b, p)*turn(a, b, q) <= 0 && turn(p, q, a)*turn(p, q, b) <= 0
}

// split parts a treap into its lower edges, of which isLow is true, and the rest.
func (s *sweep) split(tree *edge, isLow func(*edge) bool) (low, high *edge) {
	lowEnd, highEnd := &low, &high
	for ; tree != nil; s.visited++ {
		if isLow(tree) {
			*lowEnd, lowEnd, tree = tree, &tree.above, tree.above
		} else {
			*highEnd, highEnd, tree = tree, &tree.below, tree.below
		}
	}
	*lowEnd, *highEnd = nil, nil
	return low, high
}

func join(low, high *edge) *edge {
	switch {
	case low == nil || high == nil:
		return cmp.Or(low, high)
	case low.priority > high.priority:
		low.above = join(low.above, high)
		return low
	}
	high.below = join(low, high.below)
	return high
}

func (e *edge) lowest() *edge {
	for e != nil && e.below != nil {
		e = e.below
	}
	return e
}

func (e *edge) highest() *edge {
	for e != nil && e.above != nil {
		e = e.above
	}
	return e
}
