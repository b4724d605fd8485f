package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxDrift is how far two polygons may move against each other on one manifold. Its points
// move with their bodies, so only the choice of them ages.
const maxDrift = 0.002

// relativePose is that of B's body in the space of A's.
type relativePose struct{ x, y, angle float64 }

func (c *contact) relativePose() (x, y, angle float64) {
	offset := unrotate(c.A.M_xf.Q, vec(c.B.M_xf.P).Sub(vec(c.A.M_xf.P)))
	return offset.X, offset.Y, c.B.M_sweep.A - c.A.M_sweep.A
}

func unrotate(q b2.B2Rot, v geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: q.C*v.X + q.S*v.Y, Y: q.C*v.Y - q.S*v.X}
}

// keepsManifold is false for circles, whose manifolds cost no more than the test.
func (c *contact) keepsManifold() bool {
	if !c.solid || c.b.kind == circleKind || c.Manifold.Type == b2.B2Manifold_Type.E_circles {
		return false
	}
	x, y, angle := c.relativePose()
	return math.Abs(x-c.pose.x)+math.Abs(y-c.pose.y)+math.Abs(angle-c.pose.angle)*c.b.reach < maxDrift
}

// remakeManifold keeps the impulses of the points that last.
func (c *contact) remakeManifold() {
	m, old, count := &c.Manifold, c.Manifold.Points, c.Manifold.PointCount
	m.Points = [2]b2.B2ManifoldPoint{}
	manifold(m, c.a, &c.A.M_xf, c.b, &c.B.M_xf)
	if m.PointCount == 0 {
		return
	}
	if c.b.kind != circleKind {
		c.pose.x, c.pose.y, c.pose.angle = c.relativePose()
	}
	for i := range m.PointCount {
		for j := range count {
			if old[j].Id == m.Points[i].Id {
				m.Points[i].NormalImpulse, m.Points[0].TangentImpulse = old[j].NormalImpulse, old[0].TangentImpulse
			}
		}
	}
}

// touchAtCorners makes a manifold of the nearest two corners, if they are within the skins.
// The port clips that case away, and a fast polygon would pass through a corner of a chain.
func (c *contact) touchAtCorners() {
	nearest := c.RadiusA + c.RadiusB
	for _, a := range c.a.points {
		for _, b := range c.b.points {
			if distance := solver.Apply(&c.A.M_xf, a).Sub(solver.Apply(&c.B.M_xf, b)).Len(); distance < nearest {
				nearest = distance
				c.Manifold = b2.B2Manifold{Type: b2.B2Manifold_Type.E_circles, LocalPoint: a, PointCount: 1}
				c.Manifold.Points[0].LocalPoint = b
			}
		}
	}
}

func manifold(m *b2.B2Manifold, a *fixture, xfA *b2.B2Transform, b *fixture, xfB *b2.B2Transform) {
	switch first := a.port.(type) {
	case *b2.B2CircleShape:
		b2.B2CollideCircles(m, first, *xfA, b.port.(*b2.B2CircleShape), *xfB)
	case *b2.B2PolygonShape:
		if second, ok := b.port.(*b2.B2PolygonShape); ok {
			b2.B2CollidePolygons(m, first, *xfA, second, *xfB)
		} else {
			b2.B2CollidePolygonAndCircle(m, first, *xfA, b.port.(*b2.B2CircleShape), *xfB)
		}
	case *b2.B2EdgeShape:
		if second, ok := b.port.(*b2.B2PolygonShape); ok {
			linkAndPolygon(m, first, xfA, second, xfB)
		} else {
			b2.B2CollideEdgeAndCircle(m, first, *xfA, b.port.(*b2.B2CircleShape), *xfB)
		}
	}
}

// linkAndPolygon collides a link of a chain as a lone edge, and leaves a contact whose normal
// leans over a neighbour to that neighbour. The port's own rule for joins guesses from the
// polygon's centre which side it is on, and at a corner can push it out through the wrong one.
func linkAndPolygon(m *b2.B2Manifold, link *b2.B2EdgeShape, xfA *b2.B2Transform, polygon *b2.B2PolygonShape, xfB *b2.B2Transform) {
	lone := *link
	lone.M_hasVertex0, lone.M_hasVertex3 = false, false
	b2.B2CollideEdgeAndPolygon(m, &lone, *xfA, polygon, *xfB)
	if m.PointCount == 0 || m.Type == b2.B2Manifold_Type.E_faceA {
		return
	}
	normal := unrotate(xfA.Q, solver.Rotate(xfB.Q, m.LocalNormal)).Neg()
	joined, end, beyond := link.M_hasVertex3, link.M_vertex2, link.M_vertex3
	if normal.Dot(vec(link.M_vertex2).Sub(vec(link.M_vertex1))) < 0 {
		joined, end, beyond = link.M_hasVertex0, link.M_vertex1, link.M_vertex0
	}
	if joined && normal.Dot(vec(beyond).Sub(vec(end))) > 0 {
		m.PointCount = 0
	}
}
