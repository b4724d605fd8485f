package box2d

import (
	"fmt"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func (sh *shape) createFixtures() {
	g := &sh.Geometry
	switch g.Kind {
	case driver.KindBox, driver.KindPolygon:
		sh.addFixture(polygon(g.Points[:g.Count]))
	case driver.KindCircle:
		sh.addFixture(circle(g.Points[0], g.Radius))
	case driver.KindCapsule:
		sh.addCapsule(g.Points[0], g.Points[1], g.Radius)
	case driver.KindSegment:
		edge := b2.NewB2EdgeShape()
		edge.Set(b2.B2Vec2(g.Points[0]), b2.B2Vec2(g.Points[1]))
		edge.M_hasVertex0, edge.M_vertex0 = g.HasBefore, b2.B2Vec2(g.Before)
		edge.M_hasVertex3, edge.M_vertex3 = g.HasAfter, b2.B2Vec2(g.After)
		sh.addFixture(edge)
	default:
		panic(fmt.Sprintf("shape %d has geometry of kind %v", sh.ID, g.Kind))
	}
}

// addFixture gives no density, so that the port leaves mass and velocity alone.
func (sh *shape) addFixture(outline b2.B2ShapeInterface) *b2.B2Fixture {
	return sh.owner.native.CreateFixtureFromDef(&b2.B2FixtureDef{
		Shape:       outline,
		UserData:    sh,
		Friction:    sh.Material.Friction,
		Restitution: sh.Material.Restitution,
		IsSensor:    sh.Sensor,
	})
}

// addCapsule joins two circles by a shaft that is thinner by its skin, so that
// the three are flush.
func (sh *shape) addCapsule(a, b geom.Vec2, radius float64) {
	skin := min(driver.Skin, radius/2)
	side := b.Sub(a).Unit().Perp().Mul(radius - skin)
	shaft := sh.addFixture(polygon([]geom.Vec2{a.Sub(side), b.Sub(side), b.Add(side), a.Add(side)}))
	shaft.M_shape.(*b2.B2PolygonShape).M_radius = skin // the fixture holds a copy with the default
	sh.addFixture(circle(a, radius))
	sh.addFixture(circle(b, radius))
}

func circle(center geom.Vec2, radius float64) *b2.B2CircleShape {
	c := b2.NewB2CircleShape()
	c.M_p, c.M_radius = b2.B2Vec2(center), radius
	return c
}

// polygon takes the points as they are. The port's Set would start from another
// vertex than SetAsBox does, and panics on points that are close together.
func polygon(points []geom.Vec2) *b2.B2PolygonShape {
	p := b2.NewB2PolygonShape()
	p.M_count = len(points)
	var sum geom.Vec2
	for i, point := range points {
		along := points[(i+1)%len(points)].Sub(point).Unit()
		// 0-x is never the negative zero that -x can be.
		p.M_vertices[i], p.M_normals[i] = b2.B2Vec2(point), b2.B2Vec2{X: along.Y, Y: 0 - along.X}
		sum = sum.Add(point)
	}
	// Only used to tell which side of an edge the polygon is on.
	p.M_centroid = b2.B2Vec2(sum.Mul(1 / float64(len(points))))
	return p
}
