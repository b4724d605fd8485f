// Package collide is exact geometry on the driver's convex shapes: overlap,
// signed distance, rays and shape casts. It knows no skin, allocates nothing and
// keeps no state.
//
// All of it rests on one fact. The signed distance between two convex shapes is
// the widest gap between their shadows on any axis, and that axis is the normal of
// a face or runs through the two nearest corners. So there is no simplex that
// could degenerate, and flat contacts get their face's normal to the bit.
package collide

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Tolerance is the gap or depth, in metres, up to which two shapes just touch.
const Tolerance = 1e-9

// Hull is a convex shape placed in the world: a point, a line or a
// counter-clockwise polygon, grown by a radius.
type Hull struct {
	Radius float64

	count   int
	points  [driver.MaxPoints]geom.Vec2
	normals [driver.MaxPoints]geom.Vec2 // out of the face that starts at each point
}

// Place returns g as placed by the rigid map at.
func Place(g *driver.Geometry, at geom.Affine) Hull {
	h := Hull{Radius: g.Radius, count: int(g.Count)}
	for i := range h.count {
		h.points[i] = at.Apply(g.Points[i])
	}
	for i := range h.faces() {
		edge := g.Points[(i+1)%h.count].Sub(g.Points[i])
		h.normals[i] = at.ApplyVector(unit(geom.V(edge.Y, -edge.X)))
	}
	return h
}

// Point returns the hull that holds only p.
func Point(p geom.Vec2) Hull { return Hull{count: 1, points: [driver.MaxPoints]geom.Vec2{p}} }

// AsPoint returns the point that h is, and false if it is more.
func (h *Hull) AsPoint() (geom.Vec2, bool) { return h.points[0], h.count == 1 && h.Radius == 0 }

// Rect returns the hull that fills r, which may have no width or height.
func Rect(r geom.Rect) Hull {
	return Hull{
		count: 4, points: driver.BoxGeometry(r).Points,
		normals: [driver.MaxPoints]geom.Vec2{{Y: -1}, {X: 1}, {Y: 1}, {X: -1}},
	}
}

// Shifted returns h moved by an offset.
func (h *Hull) Shifted(by geom.Vec2) Hull {
	moved := *h
	for i := range h.count {
		moved.points[i] = h.points[i].Add(by)
	}
	return moved
}

// Bounds returns the smallest rectangle that holds h.
func (h *Hull) Bounds() geom.Rect {
	bounds := geom.Rect{Min: h.points[0], Max: h.points[0]}
	for _, p := range h.points[1:h.count] {
		bounds = bounds.Union(geom.Rect{Min: p, Max: p})
	}
	return bounds.Grow(h.Radius)
}

// Faces returns the outward normals of h's flat sides that have p, a point of its
// outline, on them: one along a side, two at a corner, and none on a round part.
func (h *Hull) Faces(p geom.Vec2) (normals [2]geom.Vec2, count int) {
	const near = 1000 * Tolerance
	for i, normal := range h.normals[:h.faces()] {
		if count < len(normals) && math.Abs(p.Sub(h.points[i]).Dot(normal)-h.Radius) <= near {
			normals[count] = normal
			count++
		}
	}
	return normals, count
}

// JoinGap is how far from a side of a hull to look for another that lies against it.
const JoinGap = 1e-6

// Beside returns a point just outside a face, next to its corner with another. If a
// second hull has that point, the face is hidden in the join between the two.
func Beside(corner, face, other geom.Vec2) geom.Vec2 {
	along := face.Perp().Mul(-math.Copysign(1, face.Perp().Dot(other)))
	return corner.Add(face.Mul(JoinGap)).Add(along.Mul(driver.MinEdge / 2))
}

// faces counts both sides of a line.
func (h *Hull) faces() int {
	if h.count == 1 {
		return 0
	}
	return h.count
}

// least returns the lowest reading of h's points along axis, measured from origin.
func (h *Hull) least(axis, origin geom.Vec2) float64 {
	low := math.Inf(1)
	for _, p := range h.points[:h.count] {
		if reading := p.Sub(origin).Dot(axis); reading < low {
			low = reading
		}
	}
	return low
}

// unit divides, so that a vector along an axis comes out exact.
func unit(v geom.Vec2) geom.Vec2 {
	length := math.Sqrt(v.Dot(v))
	return geom.V(v.X/length, v.Y/length)
}

// ComparePoints orders points from the bottom up, and then from left to right.
func ComparePoints(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) }
