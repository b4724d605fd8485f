package driver

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// MaxPoints is the most points that a polygon has.
	MaxPoints = 8
	// MinEdge is the least radius, and the least distance between neighbouring
	// points, of any geometry.
	MinEdge = 0.001
	// Skin is how far outside its outline a box, polygon or segment makes contact.
	// Two boxes thus rest up to twice this far apart. Circles and capsules have none.
	Skin = 0.01
)

// GeometryKind says how to read a [Geometry].
type GeometryKind uint8

// The kinds of geometry.
const (
	// KindBox is a rectangle along its body's axes. It is a valid KindPolygon too, with
	// its least corner in Points[0] and its greatest in Points[2].
	KindBox GeometryKind = iota + 1
	// KindCircle has its centre in Points[0].
	KindCircle
	// KindCapsule has the centres of its round ends in Points[0] and Points[1].
	KindCapsule
	// KindPolygon has 3 to MaxPoints points, counter-clockwise and strictly convex.
	KindPolygon
	// KindSegment runs from Points[0] to Points[1] and is solid from both sides. It has
	// no mass and need not collide with other segments.
	KindSegment
)

// String returns the kind's name in lower case.
func (k GeometryKind) String() string {
	if k < KindBox || k > KindSegment {
		return fmt.Sprintf("GeometryKind(%d)", k)
	}
	return [...]string{"box", "circle", "capsule", "polygon", "segment"}[k-KindBox]
}

// Geometry is an outline in its body's space, with any scale already applied.
// Whatever the kind, it is the convex hull of Points[:Count] grown by Radius. It
// is comparable: the constructors leave unused fields zero.
type Geometry struct {
	Kind  GeometryKind
	Count uint8
	// A chain arrives as one KindSegment for each link. Before is the chain's point
	// ahead of Points[0] and After the one past Points[1], if it has them. With
	// them a backend keeps what slides along from catching on the joins.
	HasBefore, HasAfter bool
	Before, After       geom.Vec2

	Radius float64 // zero except for circles and capsules
	Points [MaxPoints]geom.Vec2
}

// BoxGeometry returns the box that fills r.
func BoxGeometry(r geom.Rect) Geometry {
	return Geometry{Kind: KindBox, Count: 4, Points: [MaxPoints]geom.Vec2{
		r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y},
	}}
}

// CircleGeometry returns a disc.
func CircleGeometry(center geom.Vec2, radius float64) Geometry {
	return Geometry{Kind: KindCircle, Count: 1, Radius: radius, Points: [MaxPoints]geom.Vec2{center}}
}

// CapsuleGeometry returns all that lies within radius of the line from a to b.
func CapsuleGeometry(a, b geom.Vec2, radius float64) Geometry {
	return Geometry{Kind: KindCapsule, Count: 2, Radius: radius, Points: [MaxPoints]geom.Vec2{a, b}}
}

// PolygonGeometry returns the polygon with these points, which must be as
// [KindPolygon] describes. It panics if there are more than MaxPoints.
func PolygonGeometry(points ...geom.Vec2) Geometry {
	if len(points) > MaxPoints {
		panic(fmt.Sprintf("driver: a polygon has %d points; cut it into pieces of at most %d", len(points), MaxPoints))
	}
	g := Geometry{Kind: KindPolygon, Count: uint8(len(points))}
	copy(g.Points[:], points)
	return g
}

// SegmentGeometry returns the line from a to b, with no neighbours.
func SegmentGeometry(a, b geom.Vec2) Geometry {
	return Geometry{Kind: KindSegment, Count: 2, Points: [MaxPoints]geom.Vec2{a, b}}
}

// LinkGeometry returns the segment of a chain that starts at points[i]. An open
// chain has len(points)-1 links; a closed one has one more, back to points[0].
func LinkGeometry(points []geom.Vec2, i int, closed bool) Geometry {
	count := len(points)
	g := SegmentGeometry(points[i], points[(i+1)%count])
	if closed || i > 0 {
		g.HasBefore, g.Before = true, points[(i+count-1)%count]
	}
	if closed || i+2 < count {
		g.HasAfter, g.After = true, points[(i+2)%count]
	}
	return g
}

// SameOutline reports whether g and other differ at most in their neighbours.
func (g *Geometry) SameOutline(other *Geometry) bool {
	return g.Kind == other.Kind && g.Count == other.Count && g.Radius == other.Radius && g.Points == other.Points
}

// Bounds returns the smallest rectangle that holds g, without its skin, when its
// body is placed by the rigid map at.
func (g *Geometry) Bounds(at geom.Affine) geom.Rect {
	first := at.Apply(g.Points[0])
	bounds := geom.Rect{Min: first, Max: first}
	for i := 1; i < int(g.Count); i++ {
		p := at.Apply(g.Points[i])
		bounds = bounds.Union(geom.Rect{Min: p, Max: p})
	}
	return bounds.Grow(g.Radius)
}
