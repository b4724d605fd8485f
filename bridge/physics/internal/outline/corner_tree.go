package outline

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
)

// leafCorners is how many corners are searched one by one.
const leafCorners = 8

// cornerTree is a k-d tree of a polygon's corners, for finding those in a triangle.
type cornerTree struct {
	nodes  []cornerNode // each before those below it
	order  []int        // the corners, such that each node has a range of them
	leafOf []int        // by corner
	// margin exceeds what turn takes for rounding, so no search misses a touch.
	margin float64
	// visited counts the nodes that searches have looked at.
	visited int
}

type cornerNode struct {
	bounds       geom.Rect
	corners      []int // of a leaf
	parent, skip int   // skip is the next node that is not below this one
	unclipped    int
}

func (t *cornerTree) build(points []geom.Vec2) {
	t.nodes, t.order, t.leafOf = t.nodes[:0], indices(t.order, len(points)), indices(t.leafOf, len(points))
	t.add(points, t.order, -1)
	t.margin = 10 * inLineAngle * t.nodes[0].bounds.Size().Len()
}

// indices returns 0 to count-1, in the memory of room.
func indices(room []int, count int) []int {
	room = slices.Grow(room[:0], count)
	for i := range count {
		room = append(room, i)
	}
	return room
}

func (t *cornerTree) add(points []geom.Vec2, corners []int, parent int) {
	node, bounds := len(t.nodes), boundsOf(points[corners[0]], points[corners[0]])
	for _, i := range corners {
		bounds, t.leafOf[i] = bounds.Union(geom.Rect{Min: points[i], Max: points[i]}), node
	}
	t.nodes = append(t.nodes, cornerNode{bounds: bounds, parent: parent, unclipped: len(corners)})
	low, center, wide := 0, bounds.Center(), bounds.Size().X > bounds.Size().Y
	for k := 0; k < len(corners) && len(corners) > leafCorners; k++ {
		if p := points[corners[k]]; wide && p.X < center.X || !wide && p.Y < center.Y {
			corners[low], corners[k] = corners[k], corners[low]
			low++
		}
	}
	if low == 0 || low == len(corners) {
		t.nodes[node].corners = corners
	} else {
		t.add(points, corners[:low], node)
		t.add(points, corners[low:], node)
	}
	t.nodes[node].skip = len(t.nodes)
}

func (t *cornerTree) unclipped() int { return t.nodes[0].unclipped }

// clip lets searches pass over a node once all its corners are gone.
func (t *cornerTree) clip(corner int) {
	for node := t.leafOf[corner]; node >= 0; node = t.nodes[node].parent {
		t.nodes[node].unclipped--
	}
}

// anyNear reports whether found is true of any corner near a counter-clockwise triangle.
func (t *cornerTree) anyNear(triangle [3]geom.Vec2, found func(corner int) bool) bool {
	bounds := boundsOf(triangle[0], triangle[1]).Union(boundsOf(triangle[1], triangle[2])).Grow(t.margin)
	for i := 0; i < len(t.nodes); t.visited++ {
		switch node := &t.nodes[i]; {
		case node.unclipped == 0 || !bounds.Overlaps(node.bounds) || t.outside(&triangle, node.bounds):
			i = node.skip
		case slices.ContainsFunc(node.corners, found):
			return true
		default:
			i++
		}
	}
	return false
}

// outside reports whether all of bounds is to the right of one side of a triangle.
func (t *cornerTree) outside(triangle *[3]geom.Vec2, bounds geom.Rect) bool {
	center, half := bounds.Center(), bounds.Size().Mul(0.5).Add(geom.V(t.margin, t.margin))
	from := triangle[2]
	for _, to := range triangle {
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
