package physicstest

import (
	"math/rand/v2"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// batchMaker draws a random batch from what a backend holds, so the same seed and
// world give the same batch. Freed ids are used again at once.
type batchMaker struct {
	*rand.Rand
	can   driver.Capability
	world *driver.Snapshot // as the batch so far leaves it
	batch driver.Batch
}

const (
	mostBodies = 20
	penWidth   = 10
)

// randomBatch returns a batch in which each thing has one chance in so many of an edit. It spoils world.
func randomBatch(random *rand.Rand, can driver.Capability, world *driver.Snapshot, calm int) *driver.Batch {
	m := &batchMaker{Rand: random, can: can, world: world}
	if len(world.Bodies) == 0 {
		m.buildPen()
		return &m.batch
	}
	if m.oneIn(6) && can.Has(driver.CapSleep) {
		m.putAllToSleep()
		return &m.batch
	}
	if m.oneIn(calm) {
		m.batch.SetWorld, m.batch.World = true, driver.World{Gravity: geom.V(m.within(1), -10), NeverSleep: m.oneIn(6)}
	}
	m.destroy(calm)
	m.editBodies(calm)
	m.editShapes(calm)
	m.editJoints(calm)
	for len(world.Bodies) < mostBodies && m.IntN(calm) < mostBodies-len(world.Bodies) {
		m.createBody()
	}
	for range 3 {
		if m.IntN(calm) < 8 {
			m.createJoint()
		}
	}
	m.load(calm)
	return &m.batch
}

func (m *batchMaker) oneIn(n int) bool              { return m.IntN(n) == 0 }
func (m *batchMaker) within(most float64) float64   { return most * (2*m.Float64() - 1) }
func (m *batchMaker) vector(most float64) geom.Vec2 { return geom.V(m.within(most), m.within(most)) }

func (m *batchMaker) sometimes(feature driver.Capability) bool {
	return m.oneIn(5) && m.can.Has(feature)
}

func (m *batchMaker) angle(most float64) float64 {
	if !m.can.Has(driver.CapRotation) {
		return 0
	}
	return m.within(most)
}

func (m *batchMaker) pose() geom.Pose {
	return geom.Pose{Position: geom.V(m.within(penWidth/2-1), 1.5+m.within(1)), Rotation: m.angle(1)}
}

// anyBody returns one that is not the pen, or nil.
func (m *batchMaker) anyBody() *driver.Body {
	if len(m.world.Bodies) == 1 {
		return nil
	}
	return &m.world.Bodies[1+m.IntN(len(m.world.Bodies)-1)]
}

func (m *batchMaker) has(id driver.BodyID) bool {
	return slices.Contains(heldIDs(m.world)[0], uint32(id))
}

func leastFree(ids []uint32) uint32 {
	id := uint32(1)
	for slices.Contains(ids, id) {
		id++
	}
	return id
}

// buildPen makes the first body, which alone is never edited or destroyed.
func (m *batchMaker) buildPen() {
	m.batch.SetWorld, m.batch.World.Gravity = true, geom.V(0, -10)
	_, wall := addBody(&m.batch, floorID, driver.StaticBody, 0, -0.5, boxOf(penWidth, 1))
	for _, x := range []float64{-penWidth / 2, penWidth / 2} {
		wall := *wall
		wall.ID, wall.Geometry = driver.ShapeID(len(m.batch.CreateShapes)+1), driver.BoxGeometry(geom.RectAround(geom.V(x, 4), geom.V(1, 8)))
		m.batch.CreateShapes = append(m.batch.CreateShapes, wall)
	}
}

// putAllToSleep makes the sleepers that so busy a pen seldom has.
func (m *batchMaker) putAllToSleep() {
	for _, b := range m.world.Bodies {
		if b.Type != driver.StaticBody && !b.Asleep && !isLost(&b) {
			b.Asleep = true
			m.batch.EditBodies = append(m.batch.EditBodies, driver.BodyEdit{Changed: driver.FieldAsleep, Body: b})
		}
	}
}

func isLost(b *driver.Body) bool {
	return !(b.Pose.Position.Len() < 2*penWidth && b.Velocity.Linear.Len() < 200)
}

func (m *batchMaker) destroy(calm int) {
	w, b := m.world, &m.batch
	w.Bodies = slices.DeleteFunc(w.Bodies, func(body driver.Body) bool {
		return listIf(body.ID != floorID && (isLost(&body) || m.oneIn(2*calm)), &b.DestroyBodies, body.ID)
	})
	w.Shapes = slices.DeleteFunc(w.Shapes, func(s driver.Shape) bool {
		return listIf(!m.has(s.Body) || s.Body != floorID && m.oneIn(4*calm), &b.DestroyShapes, s.ID)
	})
	w.Joints = slices.DeleteFunc(w.Joints, func(j driver.Joint) bool {
		return listIf(!m.has(j.B) || j.A != 0 && !m.has(j.A) || m.oneIn(calm), &b.DestroyJoints, j.ID)
	})
}

func listIf[ID any](wanted bool, list *[]ID, id ID) bool {
	if wanted {
		*list = append(*list, id)
	}
	return wanted
}

func (m *batchMaker) body() driver.Body {
	b := driver.Body{
		Type: driver.DynamicBody, Pose: m.pose(), Velocity: driver.Velocity{Linear: m.vector(2), Angular: m.angle(2)},
		FixedRotation: m.oneIn(6), Bullet: m.sometimes(driver.CapBullets), NeverSleep: m.oneIn(30), Asleep: m.oneIn(4),
		Mass:          driver.Mass{Total: 2 + m.within(1), Center: m.vector(0.05), Inertia: 0.4 + m.within(0.1)},
		LinearDamping: 2 * m.Float64(), AngularDamping: 2 + m.within(1), GravityScale: 1 + m.within(0.5),
		Force: m.vector(0.5), Torque: m.within(0.01),
	}
	if m.oneIn(5) {
		b.Type, b.Velocity = driver.BodyType(m.IntN(2)), driver.Velocity{}
	} else if b.Bullet || m.oneIn(10) {
		b.Velocity.Linear = m.vector(50)
	}
	return b
}

func (m *batchMaker) shape() driver.Shape {
	s := driver.Shape{
		Sensor: m.oneIn(10), Filter: driver.Filter{Layers: 1, Mask: 3}, Geometry: boxOf(0.8+m.within(0.3), 0.6+m.within(0.2)),
		Material: driver.Material{Friction: 0.6 + m.within(0.3), Restitution: max(m.within(1)-0.4, 0)},
	}
	switch {
	case m.oneIn(5):
		s.Geometry = driver.CircleGeometry(m.vector(0.1), 0.3+m.within(0.1))
	case m.sometimes(driver.CapCapsules):
		s.Geometry = driver.CapsuleGeometry(geom.V(-0.3, 0), geom.V(0.3, 0), 0.25+m.within(0.1))
	case m.sometimes(driver.CapPolygons):
		s.Geometry = driver.PolygonGeometry(geom.V(-0.5, -0.2), geom.V(0.5, -0.2), geom.V(m.within(0.3), 0.4))
	case m.sometimes(driver.CapSegments):
		s.Geometry = driver.LinkGeometry([]geom.Vec2{{X: -2, Y: m.within(1)}, {X: -1}, {X: 1}, {X: 2, Y: m.within(1)}}, 1, false)
	}
	if m.oneIn(6) {
		s.Filter = driver.Filter{Layers: 2, Mask: 1, Group: int32(m.IntN(3) - 1)}
	}
	if m.sometimes(driver.CapOneWay) {
		s.OneWay = geom.V(0, 1)
	}
	if m.oneIn(3) && m.sometimes(driver.CapSurfaceSpeed) {
		s.Material.SurfaceSpeed = m.within(1)
	}
	return s
}

func (m *batchMaker) createBody() {
	b := m.body()
	b.ID = driver.BodyID(leastFree(heldIDs(m.world)[0]))
	m.world.Bodies, m.batch.CreateBodies = append(m.world.Bodies, b), append(m.batch.CreateBodies, b)
	for m.createShape(b.ID); m.oneIn(5); {
		m.createShape(m.anyBody().ID)
	}
}

func (m *batchMaker) createShape(body driver.BodyID) {
	s := m.shape()
	s.ID, s.Body = driver.ShapeID(leastFree(heldIDs(m.world)[1])), body
	m.world.Shapes, m.batch.CreateShapes = append(m.world.Shapes, s), append(m.batch.CreateShapes, s)
}

// change gives a field another value if it is wanted and differs, and then returns it.
func change[F ~uint32, T comparable](wanted, field F, value *T, to T) F {
	if wanted&field == 0 || *value == to {
		return 0
	}
	*value = to
	return field
}

func (m *batchMaker) editBodies(calm int) {
	for i := 1; i < len(m.world.Bodies); i++ {
		if !m.oneIn(calm) {
			continue
		}
		b, to, wanted := &m.world.Bodies[i], m.body(), driver.BodyFields(m.Uint32()&m.Uint32())
		changed := change(wanted, driver.FieldType, &b.Type, to.Type)
		if b.Type == driver.StaticBody {
			b.Velocity, b.Asleep, wanted = driver.Velocity{}, false, wanted&^(driver.FieldVelocity|driver.FieldAsleep)
		}
		changed |= change(wanted, driver.FieldPose, &b.Pose, to.Pose) |
			change(wanted, driver.FieldLinearVelocity, &b.Velocity.Linear, to.Velocity.Linear) |
			change(wanted, driver.FieldAngularVelocity, &b.Velocity.Angular, to.Velocity.Angular) |
			change(wanted, driver.FieldMass, &b.Mass, to.Mass) |
			change(wanted, driver.FieldDamping, &b.LinearDamping, to.LinearDamping) |
			change(wanted, driver.FieldGravityScale, &b.GravityScale, to.GravityScale) |
			change(wanted, driver.FieldFixedRotation, &b.FixedRotation, to.FixedRotation) |
			change(wanted, driver.FieldBullet, &b.Bullet, to.Bullet) |
			change(wanted, driver.FieldNeverSleep, &b.NeverSleep, to.NeverSleep) |
			change(wanted, driver.FieldForce, &b.Force, to.Force) |
			change(wanted, driver.FieldAsleep, &b.Asleep, !b.Asleep)
		listIf(changed != 0, &m.batch.EditBodies, driver.BodyEdit{Changed: changed, Body: *b})
	}
}

func (m *batchMaker) editShapes(calm int) {
	for _, s := range m.world.Shapes {
		if !m.oneIn(calm) {
			continue
		}
		to, wanted := m.shape(), driver.ShapeFields(m.Uint32()&m.Uint32())
		if s.Body == floorID {
			wanted &= driver.FieldMaterial
		} else if s.Geometry.Kind == driver.KindSegment && m.oneIn(2) { // its neighbours alone
			to.Geometry, wanted = s.Geometry, driver.FieldGeometry
			to.Geometry.After.Y = m.within(1)
		}
		changed := change(wanted, driver.FieldGeometry, &s.Geometry, to.Geometry) | change(wanted, driver.FieldSensor, &s.Sensor, to.Sensor) |
			change(wanted, driver.FieldFilter, &s.Filter, to.Filter) | change(wanted, driver.FieldMaterial, &s.Material, to.Material) |
			change(wanted, driver.FieldOneWay, &s.OneWay, to.OneWay)
		listIf(changed != 0, &m.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: s})
	}
}

// tune draws what can be edited of a joint without tearing it.
func (m *batchMaker) tune(j *driver.Joint) {
	j.CollideConnected, j.MaxForce, j.MaxTorque, j.Correction = m.oneIn(3), 50+m.within(20), 20+m.within(10), 0.3
	j.Limit = driver.Limit{Enabled: m.oneIn(2), Lower: -m.Float64(), Upper: m.Float64()}
	j.Motor = driver.Motor{Enabled: m.oneIn(4) && m.can.Has(driver.CapPrismaticMotors), Speed: m.within(1), Max: 10}
	j.Spring, j.BreakForce = driver.Spring{}, max(m.within(200), 0)
	if m.oneIn(2) {
		j.Spring = driver.Spring{Hz: 4 + m.within(2), DampingRatio: 0.7}
	}
}

func (m *batchMaker) editJoints(calm int) {
	for _, j := range m.world.Joints {
		m.tune(&j)
		listIf(m.oneIn(calm), &m.batch.EditJoints, j)
	}
}

// createJoint joins two bodies as they stand, or one to the world.
func (m *batchMaker) createJoint() {
	a, b := m.anyBody(), m.anyBody()
	j := driver.Joint{Kind: driver.RevoluteJoint + driver.JointKind(m.IntN(int(driver.MouseJoint)))}
	if b == nil || len(m.world.Joints) >= mostBodies/3 || !m.can.Has(j.Needs()) {
		return
	}
	if a == b || a.Pose.Position.Sub(b.Pose.Position).Len() > 3 {
		a = &driver.Body{}
	}
	j.ID, j.A, j.B = driver.JointID(leastFree(heldIDs(m.world)[2])), a.ID, b.ID
	j.AnchorB, j.Axis, j.Angle = m.vector(0.3), geom.V(0, 1), b.Pose.Rotation-a.Pose.Rotation
	inA := func(p geom.Vec2) geom.Vec2 { return p.Sub(a.Pose.Position).Rotate(-a.Pose.Rotation) }
	pin := b.Pose.Apply(j.AnchorB)
	if j.Target = inA(b.Pose.Position); j.Kind == driver.MouseJoint {
		j.Target = pin.Add(m.vector(1))
	}
	if j.Kind == driver.DistanceJoint || j.Kind == driver.RopeJoint {
		j.Length, pin.Y = 1, pin.Y+1
	}
	j.AnchorA = inA(pin)
	m.tune(&j)
	m.world.Joints, m.batch.CreateJoints = append(m.world.Joints, j), append(m.batch.CreateJoints, j)
	listIf(m.oneIn(3), &m.batch.Reactions, driver.JointState{ID: j.ID, Force: m.vector(10), Torque: m.angle(1)})
}

func (m *batchMaker) load(calm int) {
	for _, b := range m.world.Bodies[1:] {
		if b.Type == driver.KinematicBody {
			listIf(m.IntN(calm) < 4, &m.batch.Targets, driver.Target{Body: b.ID, Steps: uint32(4 + m.IntN(30)), Pose: m.pose()})
		}
		load := driver.Load{Body: b.ID, AtPoint: m.oneIn(2), Point: b.Pose.Position.Add(m.vector(0.3)), Linear: m.vector(5), Angular: m.angle(0.5)}
		listIf(m.oneIn(2*calm), &m.batch.Impulses, load)
		listIf(m.oneIn(2*calm), &m.batch.Forces, load)
	}
}
