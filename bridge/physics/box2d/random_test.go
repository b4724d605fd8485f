package box2d_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// model is what the backend should hold, kept from batches and results alone.
// Ids come from a small range, so they are reused all the time.
type model struct {
	*rig
	t      *rapid.T
	bodies map[driver.BodyID]driver.Body
	shapes map[driver.ShapeID]driver.Shape
	joints map[driver.JointID]driver.Joint
}

const idRange = 8

func (m *model) number(low, high float64) float64 {
	return low + (high-low)*float64(rapid.IntRange(0, 20).Draw(m.t, "twentieths"))/20
}
func (m *model) oneIn(n int) bool       { return rapid.IntRange(1, n).Draw(m.t, "chance") == n }
func (m *model) below(n int) int        { return rapid.IntRange(0, n-1).Draw(m.t, "choice") }
func (m *model) vector() geom.Vec2      { return geom.V(m.number(-1.5, 1.5), m.number(-1.5, 1.5)) }
func (m *model) anyBody() driver.BodyID { return driver.BodyID(1 + m.below(idRange)) }

func (m *model) has(id driver.BodyID) bool { return m.bodies[id].ID != 0 }

func (m *model) drawBody(id driver.BodyID) driver.Body {
	return driver.Body{
		ID: id, Type: driver.DynamicBody - driver.BodyType(max(m.below(4)-1, 0)),
		FixedRotation: m.oneIn(4), Bullet: m.oneIn(4), NeverSleep: m.oneIn(8), Asleep: m.oneIn(3),
		Pose: geom.Pose{Position: m.vector(), Rotation: m.number(0, 7)}, Velocity: driver.Velocity{Linear: m.vector(), Angular: m.number(0, 2)},
		Mass:          driver.Mass{Total: m.number(1, 3), Center: m.vector().Mul(0.1), Inertia: m.number(1, 2)},
		LinearDamping: m.number(0, 1), GravityScale: m.number(0, 1), Force: m.vector(),
	}
}

func (m *model) drawShape(id driver.ShapeID, body driver.BodyID) driver.Shape {
	kinds := []driver.Geometry{unitBox, ball, lyingCapsule, driver.SegmentGeometry(geom.V(-2, 0), geom.V(2, 0))}
	s := driver.Shape{
		ID: id, Body: body, Sensor: m.oneIn(8), Geometry: kinds[m.below(len(kinds))],
		Filter:   driver.Filter{Layers: 1 << m.below(2), Mask: 3 >> m.below(2)},
		Material: driver.Material{Friction: m.number(0, 1), Restitution: m.number(0, 1), SurfaceSpeed: m.number(0, 1)},
	}
	if m.oneIn(4) {
		s.OneWay = geom.V(0, 1)
	}
	return s
}

func (m *model) drawDestroys() {
	doomed := m.anyBody()
	if m.has(doomed) && m.oneIn(2) {
		delete(m.bodies, doomed)
		m.batch.DestroyBodies = append(m.batch.DestroyBodies, doomed)
	}
	for _, id := range slices.Sorted(maps.Keys(m.shapes)) {
		if !m.has(m.shapes[id].Body) || m.oneIn(16) {
			delete(m.shapes, id)
			m.batch.DestroyShapes = append(m.batch.DestroyShapes, id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.joints)) {
		if j := m.joints[id]; !m.has(j.B) || j.A != 0 && !m.has(j.A) || m.oneIn(8) {
			delete(m.joints, id)
			m.batch.DestroyJoints = append(m.batch.DestroyJoints, id)
		}
	}
}

func (m *model) drawBodies() {
	for id := driver.BodyID(1); id <= idRange; id++ {
		switch {
		case !m.has(id) && m.oneIn(2):
			m.bodies[id] = m.drawBody(id)
			m.batch.CreateBodies = append(m.batch.CreateBodies, m.bodies[id])
		case m.has(id) && m.oneIn(6):
			changed, to := driver.BodyFields(m.below(int(2*driver.FieldAsleep))), m.drawBody(id)
			m.edit(id, changed, to)
			m.bodies[id] = edited(m.bodies[id], changed, to)
		}
		if b := m.bodies[id]; b.Type == driver.StaticBody && m.has(id) {
			b.Velocity, b.Asleep = driver.Velocity{}, false
			m.bodies[id] = b
		} else if m.has(id) && m.oneIn(6) {
			m.batch.Targets = append(m.batch.Targets, driver.Target{Body: id, Steps: 3, Pose: geom.Pose{Position: m.vector()}})
			m.batch.Impulses = append(m.batch.Impulses, driver.Load{Body: id, Linear: m.vector()})
		}
	}
}

func copyIf[T any](changed bool, into *T, from T) {
	if changed {
		*into = from
	}
}

func edited(b driver.Body, changed driver.BodyFields, to driver.Body) driver.Body {
	copyIf(changed.HasAny(driver.FieldType), &b.Type, to.Type)
	copyIf(changed.HasAny(driver.FieldPose), &b.Pose, to.Pose)
	copyIf(changed.HasAny(driver.FieldLinearVelocity), &b.Velocity.Linear, to.Velocity.Linear)
	copyIf(changed.HasAny(driver.FieldAngularVelocity), &b.Velocity.Angular, to.Velocity.Angular)
	copyIf(changed.HasAny(driver.FieldMass), &b.Mass, to.Mass)
	copyIf(changed.HasAny(driver.FieldDamping), &b.LinearDamping, to.LinearDamping)
	copyIf(changed.HasAny(driver.FieldGravityScale), &b.GravityScale, to.GravityScale)
	copyIf(changed.HasAny(driver.FieldFixedRotation), &b.FixedRotation, to.FixedRotation)
	copyIf(changed.HasAny(driver.FieldBullet), &b.Bullet, to.Bullet)
	copyIf(changed.HasAny(driver.FieldNeverSleep), &b.NeverSleep, to.NeverSleep)
	copyIf(changed.HasAny(driver.FieldForce), &b.Force, to.Force)
	copyIf(changed.HasAny(driver.FieldAsleep), &b.Asleep, to.Asleep)
	return b
}

func (m *model) drawShapes() {
	for id := driver.ShapeID(1); id <= 2*idRange; id++ {
		s, exists := m.shapes[id]
		if body := m.anyBody(); !exists && m.has(body) {
			m.shapes[id] = m.drawShape(id, body)
			m.batch.CreateShapes = append(m.batch.CreateShapes, m.shapes[id])
		} else if exists && m.oneIn(8) {
			changed, to := driver.ShapeFields(m.below(int(2*driver.FieldOneWay))), m.drawShape(id, 0)
			m.batch.EditShapes = append(m.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: to})
			copyIf(changed.HasAny(driver.FieldGeometry), &s.Geometry, to.Geometry)
			copyIf(changed.HasAny(driver.FieldSensor), &s.Sensor, to.Sensor)
			copyIf(changed.HasAny(driver.FieldFilter), &s.Filter, to.Filter)
			copyIf(changed.HasAny(driver.FieldMaterial), &s.Material, to.Material)
			copyIf(changed.HasAny(driver.FieldOneWay), &s.OneWay, to.OneWay)
			m.shapes[id] = s
		}
	}
}

func (m *model) drawJoint() {
	j := holders[m.below(len(holders))]
	j.ID, j.A, j.B = driver.JointID(1+m.below(3)), m.anyBody()-1, m.anyBody()
	j.CollideConnected, j.BreakForce = m.oneIn(2), m.number(0, 200)
	if old, exists := m.joints[j.ID]; exists {
		old.CollideConnected, old.AnchorB = j.CollideConnected, m.vector().Mul(0.2)
		m.joints[j.ID], m.batch.EditJoints = old, append(m.batch.EditJoints, old)
	} else if j.A != j.B && m.has(j.B) && (j.A == 0 || m.has(j.A)) {
		m.joints[j.ID], m.batch.CreateJoints = j, append(m.batch.CreateJoints, j)
	}
}

func (m *model) stepOnce() {
	m.step(1)
	for _, state := range m.results.Bodies {
		b := m.bodies[state.ID]
		m.check(b.Type != driver.StaticBody, "static or missing body %d was reported", state.ID)
		b.Pose, b.Velocity, b.Asleep = state.Pose, state.Velocity, state.Asleep
		m.bodies[state.ID] = b
	}
	for _, state := range m.results.Joints {
		if state.Broken {
			delete(m.joints, state.ID)
		}
	}
}

func (m *model) verify() {
	held := m.inspect()
	m.check(len(held.Bodies) == len(m.bodies) && len(held.Shapes) == len(m.shapes) &&
		len(held.Joints) == len(m.joints) && len(held.Contacts) == len(m.touching), "the counts differ: %+v", held)
	for _, b := range held.Bodies {
		m.check(b == m.bodies[b.ID], "it holds\n%+v, want\n%+v", b, m.bodies[b.ID])
	}
	for _, j := range held.Joints {
		m.check(j == m.joints[j.ID], "it holds\n%+v, want\n%+v", j, m.joints[j.ID])
	}
	for _, s := range held.Shapes {
		m.check(s == m.shapes[s.ID], "it holds\n%+v, want\n%+v", s, m.shapes[s.ID])
		corner := m.bodies[s.Body].Pose.Apply(s.Geometry.Points[s.Geometry.Count/2].Add(geom.V(s.Geometry.Radius, 0)))
		m.check(slices.Contains(m.probe(point(corner.X, corner.Y), geom.Vec2{}), s.ID), "a probe misses shape %d", s.ID)
	}
	for _, c := range held.Contacts {
		a, b := m.shapes[c.A], m.shapes[c.B]
		dynamic := m.bodies[a.Body].Type == driver.DynamicBody || m.bodies[b.Body].Type == driver.DynamicBody
		m.check(m.touching[c.Pair] && !a.Sensor && !b.Sensor && a.Filter.Collides(b.Filter) && dynamic &&
			math.Abs(c.Normal.Len()-1) < 1e-6, "contact %+v should not exist", c)
	}
}

func TestRandomEditsLeaveTheBackendEqualToAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{
			rig: newRig(t, -10), t: t, bodies: map[driver.BodyID]driver.Body{},
			shapes: map[driver.ShapeID]driver.Shape{}, joints: map[driver.JointID]driver.Joint{},
		}
		for range 12 {
			m.drawDestroys()
			m.drawBodies()
			m.drawShapes()
			m.drawJoint()
			m.apply()
			for range m.below(4) {
				m.stepOnce()
				m.verify()
			}
		}
	})
}
