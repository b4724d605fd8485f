package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs/geom"
)

// collider requires valid fields, and a usable map into its body's space.
func (c *check) collider(in *colliderInput, toBody geom.Affine) {
	c.amount("Collider", "Density", in.collider.Density, maxMagnitude)
	c.surface(&in.collider)
	c.attachment(in, toBody)
}

func (c *check) attachment(in *colliderInput, toBody geom.Affine) {
	if in.owner != c.entity && !in.owner.IsZero() {
		c.number("Transform", "Rotation", c.components.locals.Peek(c.entity).Rotation, maxAngle)
		c.placement(toBody)
	}
}

func (c *check) surface(collider *Collider) {
	c.amount("Collider", "Friction", collider.Friction, maxMagnitude)
	c.amount("Collider", "Restitution", collider.Restitution, maxMagnitude)
	c.number("Collider", "SurfaceSpeed", collider.SurfaceSpeed, maxMagnitude)
	if collider.OneWay {
		supported(c, "Collider", "OneWay", true, driver.CapOneWay)
	}
	if collider.SurfaceSpeed != 0 {
		supported(c, "Collider", "SurfaceSpeed", collider.SurfaceSpeed, driver.CapSurfaceSpeed)
	}
}

// cut returns the pieces of a collider's shape, or none if this or an earlier check fails.
// They are valid until the cutter's next use.
func (c *check) cut(cutter *outline.Cutter, memo *outline.Memo, shape geom.Shape, toBody geom.Affine) []driver.Geometry {
	if !c.passed() {
		return nil
	}
	pieces, err := cutter.Recut(memo, shape, toBody)
	if err != nil && c.fails("Collider", "Shape") {
		c.report(shape, err.Error())
	}
	if len(pieces) > 0 { // they are all of one kind
		first := driver.Shape{Geometry: pieces[0]}
		supported(c, "Collider", "Shape", shape, first.Needs())
	}
	if !c.passed() {
		return nil
	}
	return pieces
}
