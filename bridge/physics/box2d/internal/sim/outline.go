package sim

import (
	"fmt"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxParts is more than the fixtures of any shape.
const maxParts = 4

// outlineKind is in the order in which the port's manifold functions take their shapes.
type outlineKind uint8

const (
	edgeKind outlineKind = iota
	polygonKind
	circleKind
)

// outline is one of the port's shapes, and the same as the hull of some points grown by a radius.
type outline struct {
	points []b2.B2Vec2
	radius float64
	reach  float64 // of the farthest point from the body's origin
	kind   outlineKind
	// normals[i] is that of the face that starts at points[i]. A circle has none.
	normals []b2.B2Vec2
	port    b2.B2ShapeInterface
}

func appendOutlines(list []outline, s *driver.Shape) []outline {
	switch g := &s.Geometry; g.Kind {
	case driver.KindBox, driver.KindPolygon:
		return append(list, polygon(g.Points[:g.Count], driver.Skin))
	case driver.KindCircle:
		return append(list, circle(g.Points[0], g.Radius))
	case driver.KindCapsule:
		// The shaft is thinner by its skin, so that it is flush with the two circles.
		a, b, skin := g.Points[0], g.Points[1], min(driver.Skin, g.Radius/2)
		side := b.Sub(a).Unit().Perp().Mul(g.Radius - skin)
		shaft := polygon([]geom.Vec2{a.Sub(side), b.Sub(side), b.Add(side), a.Add(side)}, skin)
		return append(list, shaft, circle(a, g.Radius), circle(b, g.Radius))
	case driver.KindSegment:
		return append(list, edge(g))
	default:
		panic(fmt.Sprintf("shape %d has geometry of kind %v", s.ID, g.Kind))
	}
}

func circle(center geom.Vec2, radius float64) outline {
	c := b2.NewB2CircleShape()
	c.M_p, c.M_radius = b2.B2Vec2(center), radius
	return outline{kind: circleKind, port: c, points: []b2.B2Vec2{c.M_p}, radius: radius, reach: center.Len()}
}

// polygon takes the points as they are. The port's Set panics on points that are close together.
func polygon(points []geom.Vec2, skin float64) outline {
	p := b2.NewB2PolygonShape()
	p.M_count, p.M_radius = len(points), skin
	o := outline{kind: polygonKind, port: p, points: p.M_vertices[:p.M_count], normals: p.M_normals[:p.M_count], radius: skin}
	o.trace(points)
	var sum geom.Vec2
	for _, point := range points {
		sum = sum.Add(point)
	}
	// Only used to tell which side of an edge the polygon is on.
	p.M_centroid = b2.B2Vec2(sum.Mul(1 / float64(len(points))))
	return o
}

func edge(g *driver.Geometry) outline {
	e, both := b2.NewB2EdgeShape(), new([4]b2.B2Vec2)
	e.Set(b2.B2Vec2(g.Points[0]), b2.B2Vec2(g.Points[1]))
	setNeighbours(e, g)
	o := outline{kind: edgeKind, port: e, points: both[:2], normals: both[2:], radius: e.M_radius}
	o.trace(g.Points[:2])
	return o
}

func setNeighbours(e *b2.B2EdgeShape, g *driver.Geometry) {
	e.M_hasVertex0, e.M_vertex0 = g.HasBefore, b2.B2Vec2(g.Before)
	e.M_hasVertex3, e.M_vertex3 = g.HasAfter, b2.B2Vec2(g.After)
}

func (o *outline) trace(points []geom.Vec2) {
	for i, point := range points {
		along := points[(i+1)%len(points)].Sub(point).Unit()
		// 0-x is never the negative zero that -x can be.
		o.points[i], o.normals[i] = b2.B2Vec2(point), b2.B2Vec2{X: along.Y, Y: 0 - along.X}
		o.reach = max(o.reach, point.Len())
	}
}
