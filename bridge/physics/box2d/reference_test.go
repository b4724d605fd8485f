package box2d_test

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// reference takes batches into a world of the port in the ordinary way, and steps it with the
// port's own Step. It has no belts or one-way shapes, and follows only the edits that the demo scenes make.
type reference struct {
	world    b2.B2World
	bodies   map[driver.BodyID]*b2.B2Body
	fixtures map[driver.ShapeID][]*b2.B2Fixture
	joints   map[driver.JointID]b2.B2JointInterface
}

type referenceFilter struct{}

func (referenceFilter) ShouldCollide(a, b *b2.B2Fixture) bool {
	return !a.M_isSensor && !b.M_isSensor && a.M_userData.(driver.Filter).Collides(b.M_userData.(driver.Filter))
}

func newReference() *reference {
	r := &reference{
		world: b2.MakeB2World(b2.B2Vec2{}), fixtures: map[driver.ShapeID][]*b2.B2Fixture{}, joints: map[driver.JointID]b2.B2JointInterface{},
	}
	r.world.SetContactFilter(referenceFilter{})
	r.bodies = map[driver.BodyID]*b2.B2Body{0: r.world.CreateBody(b2.NewB2BodyDef())}
	return r
}

func (r *reference) step(count int) {
	for range count {
		r.world.Step(dt, 8, 3)
	}
}

func (r *reference) position(id driver.BodyID) geom.Vec2 { return geom.Vec2(r.bodies[id].M_xf.P) }

func (r *reference) apply(batch *driver.Batch) {
	if batch.SetWorld {
		r.world.SetGravity(b2.B2Vec2(batch.World.Gravity))
		r.world.SetAllowSleeping(!batch.World.NeverSleep)
	}
	for _, id := range batch.DestroyJoints {
		r.world.DestroyJoint(r.joints[id])
	}
	for _, id := range batch.DestroyShapes {
		for _, fixture := range r.fixtures[id] {
			fixture.M_body.DestroyFixture(fixture)
		}
	}
	for _, id := range batch.DestroyBodies {
		r.world.DestroyBody(r.bodies[id])
	}
	for _, body := range batch.CreateBodies {
		r.createBody(&body)
	}
	for _, edit := range batch.EditBodies {
		r.editBody(&edit.Body, edit.Changed)
	}
	for _, shape := range batch.CreateShapes {
		r.createShape(&shape)
	}
	for _, j := range batch.CreateJoints {
		base := b2.B2JointDef{BodyA: r.bodies[j.A], BodyB: r.bodies[j.B], CollideConnected: j.CollideConnected}
		r.joints[j.ID] = r.world.CreateJoint(box2d.BlankJoint(j.Kind, base))
		box2d.ConfigureJoint(r.joints[j.ID], j)
	}
	for _, j := range batch.EditJoints {
		box2d.ConfigureJoint(r.joints[j.ID], j)
	}
	for _, target := range batch.Targets {
		native, rate := r.bodies[target.Body], 1/(dt*float64(target.Steps))
		native.SetLinearVelocity(b2.B2Vec2(target.Pose.Position.Sub(r.position(target.Body)).Mul(rate)))
		native.SetAngularVelocity((target.Pose.Rotation - native.GetAngle()) * rate)
	}
	for _, load := range batch.Impulses {
		r.bodies[load.Body].ApplyLinearImpulseToCenter(b2.B2Vec2(load.Linear), true)
	}
	for _, load := range batch.Forces {
		r.bodies[load.Body].ApplyForceToCenter(b2.B2Vec2(load.Linear), true)
	}
}

func (r *reference) createBody(body *driver.Body) {
	r.bodies[body.ID] = r.world.CreateBody(&b2.B2BodyDef{
		Type: uint8(body.Type), Position: b2.B2Vec2(body.Pose.Position), Angle: body.Pose.Rotation,
		LinearDamping: body.LinearDamping, AngularDamping: body.AngularDamping, GravityScale: body.GravityScale,
		AllowSleep: !body.NeverSleep, Awake: !body.Asleep, FixedRotation: body.FixedRotation, Bullet: body.Bullet, Active: true,
	})
	r.editBody(body, driver.FieldMass|driver.FieldVelocity)
}

func (r *reference) editBody(to *driver.Body, changed driver.BodyFields) {
	native := r.bodies[to.ID]
	if changed.HasAny(driver.FieldPose) {
		native.SetTransform(b2.B2Vec2(to.Pose.Position), to.Pose.Rotation)
	}
	if m := to.Mass; changed.HasAny(driver.FieldMass) {
		native.SetMassData(&b2.B2MassData{Mass: m.Total, Center: b2.B2Vec2(m.Center), I: m.Inertia + m.Total*m.Center.Dot(m.Center)})
	}
	if changed.HasAny(driver.FieldVelocity) {
		native.SetLinearVelocity(b2.B2Vec2(to.Velocity.Linear))
		native.SetAngularVelocity(to.Velocity.Angular)
	}
}

func (r *reference) createShape(s *driver.Shape) {
	r.fixtures[s.ID] = nil
	add := func(outline b2.B2ShapeInterface) {
		r.fixtures[s.ID] = append(r.fixtures[s.ID], r.bodies[s.Body].CreateFixtureFromDef(&b2.B2FixtureDef{
			Shape: outline, UserData: s.Filter, Friction: s.Material.Friction, Restitution: s.Material.Restitution, IsSensor: s.Sensor,
		}))
	}
	g := &s.Geometry
	points := g.Points[:g.Count]
	if g.Radius > 0 {
		for _, center := range points {
			circle := b2.NewB2CircleShape()
			circle.M_p, circle.M_radius = b2.B2Vec2(center), g.Radius
			add(circle)
		}
	}
	switch g.Kind {
	case driver.KindCircle:
		return
	case driver.KindSegment:
		edge := b2.NewB2EdgeShape()
		edge.Set(b2.B2Vec2(points[0]), b2.B2Vec2(points[1]))
		edge.M_hasVertex0, edge.M_vertex0, edge.M_hasVertex3, edge.M_vertex3 = g.HasBefore, b2.B2Vec2(g.Before), g.HasAfter, b2.B2Vec2(g.After)
		add(edge)
		return
	case driver.KindCapsule:
		side := points[1].Sub(points[0]).Unit().Perp().Mul(g.Radius - driver.Skin)
		points = []geom.Vec2{points[0].Sub(side), points[1].Sub(side), points[1].Add(side), points[0].Add(side)}
	}
	var corners []b2.B2Vec2
	for _, p := range points {
		corners = append(corners, b2.B2Vec2(p))
	}
	polygon := b2.NewB2PolygonShape()
	polygon.Set(corners, len(corners))
	add(polygon)
}
