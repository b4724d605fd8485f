//go:build chipmunk && cgo

package chipmunk

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// The ranges are far wider than the bridge's. They keep every product that the
// engine forms finite, and a millimetre from rounding to nothing.
const (
	farthest  = 1e9
	largest   = 1e40
	leastStep = 1e-12
	mostStep  = 1e6
)

// A checker keeps the first fault in a batch. The shim checks the ids.
type checker struct {
	noun  string
	id    uint32
	fault error
}

func checkBatch(batch *driver.Batch) error {
	c := checker{noun: "world"}
	if batch.SetWorld {
		c.vector("Gravity", batch.World.Gravity, largest)
	}
	for i := range batch.CreateBodies {
		c.body(&batch.CreateBodies[i], ^driver.BodyFields(0))
	}
	for i := range batch.EditBodies {
		c.body(&batch.EditBodies[i].Body, batch.EditBodies[i].Changed)
	}
	for i := range batch.CreateShapes {
		c.shape(&batch.CreateShapes[i], ^driver.ShapeFields(0))
	}
	for i := range batch.EditShapes {
		c.shape(&batch.EditShapes[i].Shape, batch.EditShapes[i].Changed)
	}
	for _, joints := range [...][]driver.Joint{batch.CreateJoints, batch.EditJoints} {
		for i := range joints {
			c.joint(&joints[i])
		}
	}
	for _, reaction := range batch.Reactions {
		c.noun, c.id = "reaction of joint", uint32(reaction.ID)
		c.vector("Force", reaction.Force, largest)
		c.signed("Torque", reaction.Torque)
	}
	for _, target := range batch.Targets {
		c.noun, c.id = "target of body", uint32(target.Body)
		c.between("Steps", float64(target.Steps), 1, math.MaxUint32)
		c.pose(target.Pose)
	}
	for _, loads := range [...][]driver.Load{batch.Impulses, batch.Forces} {
		for _, load := range loads {
			c.noun, c.id = "load on body", uint32(load.Body)
			c.vector("Point", load.Point, farthest)
			c.vector("Linear", load.Linear, largest)
			c.signed("Angular", load.Angular)
		}
	}
	return c.fault
}

func (c *checker) require(holds bool, complaint string) {
	if !holds && c.fault == nil {
		c.fault = fmt.Errorf("chipmunk: %s %d: %s", c.noun, c.id, complaint)
	}
}

func (c *checker) between(field string, value, least, most float64) {
	if !(value >= least && value <= most) {
		c.require(false, fmt.Sprintf("%s is %g; it must be %g to %g", field, value, least, most))
	}
}

func (c *checker) signed(field string, value float64) { c.between(field, value, -largest, largest) }

func (c *checker) amount(field string, value float64) { c.between(field, value, 0, largest) }

// ceiling is for a number that is only compared with.
func (c *checker) ceiling(field string, value float64) { c.between(field, value, 0, math.Inf(1)) }

func (c *checker) vector(field string, v geom.Vec2, most float64) {
	c.between(field, v.X, -most, most)
	c.between(field, v.Y, -most, most)
}

func (c *checker) pose(pose geom.Pose) {
	c.vector("Pose.Position", pose.Position, farthest)
	c.signed("Pose.Rotation", pose.Rotation)
}

func (c *checker) body(b *driver.Body, fields driver.BodyFields) {
	c.noun, c.id = "body", uint32(b.ID)
	if fields.HasAny(driver.FieldType) {
		c.between("Type", float64(b.Type), 0, float64(driver.DynamicBody))
	}
	if fields.HasAny(driver.FieldPose) {
		c.pose(b.Pose)
	}
	if fields.HasAny(driver.FieldLinearVelocity) {
		c.vector("Velocity.Linear", b.Velocity.Linear, largest)
	}
	if fields.HasAny(driver.FieldAngularVelocity) {
		c.signed("Velocity.Angular", b.Velocity.Angular)
	}
	if fields.HasAny(driver.FieldMass) {
		c.amount("Mass.Total", b.Mass.Total)
		c.amount("Mass.Inertia", b.Mass.Inertia)
		c.vector("Mass.Center", b.Mass.Center, farthest)
	}
	if fields.HasAny(driver.FieldDamping) {
		c.amount("LinearDamping", b.LinearDamping)
		c.amount("AngularDamping", b.AngularDamping)
	}
	if fields.HasAny(driver.FieldGravityScale) {
		c.signed("GravityScale", b.GravityScale)
	}
	if fields.HasAny(driver.FieldForce) {
		c.vector("Force", b.Force, largest)
		c.signed("Torque", b.Torque)
	}
	c.require(!fields.HasAny(driver.FieldBullet) || !b.Bullet, "Bullet is set, and the engine has no continuous collision")
}

func (c *checker) shape(s *driver.Shape, fields driver.ShapeFields) {
	c.noun, c.id = "shape", uint32(s.ID)
	if fields.HasAny(driver.FieldMaterial) {
		c.amount("Friction", s.Material.Friction)
		c.amount("Restitution", s.Material.Restitution)
		c.signed("SurfaceSpeed", s.Material.SurfaceSpeed)
	}
	if fields.HasAny(driver.FieldOneWay) {
		c.vector("OneWay", s.OneWay, 2)
	}
	if fields.HasAny(driver.FieldGeometry) {
		c.geometry(&s.Geometry)
	}
}

func (c *checker) geometry(g *driver.Geometry) {
	const leastSize = driver.MinEdge / 2 // leaves room for the caller's rounding
	least, most := 3.0, float64(driver.MaxPoints)
	switch g.Kind {
	case driver.KindCircle:
		least, most = 1, 1
	case driver.KindCapsule, driver.KindSegment:
		least, most = 2, 2
	}
	c.between("Geometry.Kind", float64(g.Kind), float64(driver.KindBox), float64(driver.KindSegment))
	c.between("Geometry.Count", float64(g.Count), least, most)
	if g.Kind == driver.KindCircle || g.Kind == driver.KindCapsule {
		c.between("Geometry.Radius", g.Radius, leastSize, farthest)
	}
	c.vector("Geometry.Before", g.Before, farthest)
	c.vector("Geometry.After", g.After, farthest)
	if c.fault != nil {
		return
	}
	points := g.Points[:g.Count]
	for i, point := range points {
		c.vector("Geometry.Points", point, farthest)
		side := points[(i+1)%len(points)].Sub(point)
		c.require(len(points) == 1 || side.Dot(side) >= leastSize*leastSize, "two of its points are too close")
		c.require(len(points) < 3 || side.Cross(points[(i+2)%len(points)].Sub(point)) > 0, "it is not convex and counter-clockwise")
	}
}

func (c *checker) joint(j *driver.Joint) {
	c.noun, c.id = "joint", uint32(j.ID)
	c.between("Kind", float64(j.Kind), float64(driver.RevoluteJoint), float64(driver.MouseJoint))
	c.require(j.A != j.B, "it joins a body to itself")
	c.vector("AnchorA", j.AnchorA, farthest)
	c.vector("AnchorB", j.AnchorB, farthest)
	c.vector("Target", j.Target, farthest)
	if j.Kind == driver.PrismaticJoint || j.Kind == driver.WheelJoint {
		c.between("the length of Axis", j.Axis.Len(), 0.999, 1.001)
	}
	c.signed("Angle", j.Angle)
	c.amount("Length", j.Length)
	if j.Limit.Enabled {
		c.between("Limit.Lower", j.Limit.Lower, -math.MaxFloat64, j.Limit.Upper)
	}
	c.signed("Motor.Speed", j.Motor.Speed)
	c.amount("Spring.Hz", j.Spring.Hz)
	c.amount("Spring.DampingRatio", j.Spring.DampingRatio)
	c.between("Correction", j.Correction, 0, 1)
	c.ceiling("Motor.Max", j.Motor.Max)
	c.ceiling("MaxForce", j.MaxForce)
	c.ceiling("MaxTorque", j.MaxTorque)
	c.ceiling("BreakForce", j.BreakForce)
	c.ceiling("BreakTorque", j.BreakTorque)
}
