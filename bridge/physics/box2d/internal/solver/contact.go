package solver

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Contact is what the solver reads of two touching fixtures.
type Contact struct {
	A, B                                *b2.B2Body
	RadiusA, RadiusB                    float64
	Friction, Restitution, SurfaceSpeed float64
	// Manifold has all of the friction impulse in its first point.
	Manifold b2.B2Manifold
}

// Tuning is what differs between a step and the rest of one after an impact.
type Tuning struct {
	// WarmStart scales the impulses to start from.
	WarmStart float64
	// Rate is the share of an overlap that a pass over positions removes.
	Rate float64
	// Lead is what B's velocity against A's is ahead of the bodies' own, at the moment of a bounce.
	Lead geom.Vec2
}

// Set fills in a contact from its bodies as they are. That is before gravity has acted
// on them, or each bounce would gain a step's worth of speed. Calls may overlap.
func (s *Solver) Set(contact int, from *Contact, island int32, tuning *Tuning) {
	c, i := s.laneOf(contact)
	p, m := &s.places[contact], &from.Manifold
	a, b, slotA, slotB, radius, lead := from.A, from.B, p.slotA, p.slotB, from.RadiusA, tuning.Lead
	if m.Type == b2.B2Manifold_Type.E_faceB { // the impulses are the same from either side
		a, b, slotA, slotB, radius, lead = b, a, slotB, slotA, from.RadiusB, lead.Neg()
	}
	last := (m.PointCount - 1) & 1
	face, point1, point2 := Apply(&a.M_xf, m.LocalPoint), Apply(&b.M_xf, m.Points[0].LocalPoint), Apply(&b.M_xf, m.Points[last].LocalPoint)
	normal := Rotate(a.M_xf.Q, m.LocalNormal)
	if m.Type == b2.B2Manifold_Type.E_circles {
		if normal = point1.Sub(face).Unit(); normal == (geom.Vec2{}) {
			normal.X = 1
		}
	}
	centerA, centerB := geom.Vec2(a.M_sweep.C), geom.Vec2(b.M_sweep.C)
	radii := from.RadiusA + from.RadiusB
	gap1, gap2 := point1.Sub(face).Dot(normal)-radii, point2.Sub(face).Dot(normal)-radii
	armA1, armB1 := point1.Sub(centerA).Cross(normal), point1.Sub(centerB).Cross(normal)
	armA2, armB2 := point2.Sub(centerA).Cross(normal), point2.Sub(centerB).Cross(normal)
	// Friction acts halfway between the two surfaces.
	middle := radius + (gap1+gap2)/4

	if i == 0 {
		c.used = int64(min(s.batches[p.batch].contacts-p.index, lanes))
	}
	i &= lanes - 1
	c.slotA[i], c.slotB[i], c.island[i] = slotA, slotB, island
	c.massA[i], c.inertiaA[i], c.massB[i], c.inertiaB[i] = a.M_invMass, a.M_invI, b.M_invMass, b.M_invI
	c.normalX[i], c.normalY[i] = normal.X, normal.Y
	c.armA1[i], c.armB1[i], c.armA2[i], c.armB2[i] = armA1, armB1, armA2, armB2
	c.armAT[i], c.armBT[i] = centerA.Sub(face).Dot(normal)-middle, centerB.Sub(face).Dot(normal)-middle
	c.impulse1[i], c.impulse2[i] = m.Points[0].NormalImpulse*tuning.WarmStart, m.Points[1].NormalImpulse*tuning.WarmStart
	c.impulseT[i] = m.Points[0].TangentImpulse * tuning.WarmStart
	c.friction[i], c.surfaceSpeed[i] = from.Friction, from.SurfaceSpeed
	c.bounce1[i], c.bounce2[i] = 0, 0
	c.gap1[i], c.gap2[i], c.rate[i] = gap1, gap2, tuning.Rate
	if from.Restitution > 0 {
		closing, ahead := geom.Vec2(a.M_linearVelocity).Sub(geom.Vec2(b.M_linearVelocity)).Dot(normal), lead.Dot(normal)
		c.bounce1[i] = bounce(closing+a.M_angularVelocity*armA1-b.M_angularVelocity*armB1, ahead, from.Restitution)
		c.bounce2[i] = bounce(closing+a.M_angularVelocity*armA2-b.M_angularVelocity*armB2, ahead, from.Restitution)
	}
}

// bounce returns the parting speed to solve for. Slow impacts have none, or nothing elastic would rest.
func bounce(closing, lead, restitution float64) float64 {
	if closing -= lead; closing > b2.B2_velocityThreshold {
		return max(restitution*closing-lead, 0)
	}
	return 0
}

// Store writes a contact's impulses to its manifold, for the next step to start from. Calls may overlap.
func (s *Solver) Store(contact int, m *b2.B2Manifold) {
	c, i := s.laneOf(contact)
	first, second := c.impulse1[i], c.impulse2[i]
	if m.PointCount == 1 {
		first, second = first+second, 0
	}
	m.Points[0].NormalImpulse, m.Points[1].NormalImpulse, m.Points[0].TangentImpulse = first, second, c.impulseT[i]
}

// Impulse returns all that a contact has applied along its normal.
func (s *Solver) Impulse(contact int) float64 {
	c, i := s.laneOf(contact)
	return c.impulse1[i] + c.impulse2[i]
}

// Rotate turns a vector.
func Rotate(q b2.B2Rot, v b2.B2Vec2) geom.Vec2 {
	return geom.Vec2{X: q.C*v.X - q.S*v.Y, Y: q.S*v.X + q.C*v.Y}
}

// Apply takes a point from a body's space to the world's.
func Apply(xf *b2.B2Transform, p b2.B2Vec2) geom.Vec2 {
	return geom.Vec2{X: xf.Q.C*p.X - xf.Q.S*p.Y + xf.P.X, Y: xf.Q.S*p.X + xf.Q.C*p.Y + xf.P.Y}
}
