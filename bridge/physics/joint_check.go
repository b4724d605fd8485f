package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// jointEnds requires two different, live entities of a joint that is new or has just
// been given them. One that dies later is no fault: the joint just goes with it.
func (c *check) jointEnds(j, before *Joint, isNew bool) {
	a, fresh := j.first(), isNew && !j.Rest.Known
	if !a.IsZero() {
		c.living("A", a, fresh || !isNew && a != before.first())
	}
	c.living("B", j.B, fresh || !isNew && j.B != before.B)
	if a == j.B && !a.IsZero() && c.fails("Joint", "B") {
		c.report(j.B, "not be the same as A")
	}
}

func (c *check) living(field string, e ecs.Entity, justGiven bool) {
	if c.world.Alive(e) || !justGiven && c.before != (fault{"Joint", field}) || !c.fails("Joint", field) {
		return
	}
	c.report(e, "be a live entity of this world")
}

// jointFields checks all that does not depend on the joint's bodies.
func (c *check) jointFields(j *Joint) {
	if j.Type > MouseJoint && c.fails("Joint", "Type") {
		c.report(j.Type, "be "+jointTypeNames)
	}
	c.vector("Joint", "AnchorA", j.AnchorA)
	c.vector("Joint", "AnchorB", j.AnchorB)
	c.vector("Joint", "Axis", j.Axis)
	if j.Axis != (geom.Vec2{}) && j.Axis.Len() < minScale && c.fails("Joint", "Axis") {
		c.report(j.Axis, fmt.Sprintf("be zero or at least %g long", minScale))
	}
	if j.Length != 0 && !(j.Length >= minLength && j.Length <= maxMagnitude) && c.fails("Joint", "Length") {
		c.report(j.Length, fmt.Sprintf("be from %g to %g, or 0 to measure it", minLength, maxMagnitude))
	}
	c.number("Joint", "Limit.Lower", j.Limit.Lower, maxMagnitude)
	c.number("Joint", "Limit.Upper", j.Limit.Upper, maxMagnitude)
	if j.Limit.Lower > j.Limit.Upper && c.fails("Joint", "Limit.Lower") {
		c.report(j.Limit.Lower, fmt.Sprintf("be at most Limit.Upper, which is %g", j.Limit.Upper))
	}
	c.number("Joint", "Motor.Speed", j.Motor.Speed, maxMagnitude)
	c.amount("Joint", "Motor.Max", j.Motor.Max, maxEffort)
	c.amount("Joint", "Spring.Hz", j.Spring.Hz, maxMagnitude)
	c.amount("Joint", "Spring.DampingRatio", j.Spring.DampingRatio, maxMagnitude)
	c.vector("Joint", "Target", j.Target)
	c.amount("Joint", "MaxForce", j.MaxForce, maxEffort)
	c.amount("Joint", "MaxTorque", j.MaxTorque, maxEffort)
	c.amount("Joint", "Correction", j.Correction, 1)
	c.amount("Joint", "BreakForce", j.BreakForce, maxEffort)
	c.amount("Joint", "BreakTorque", j.BreakTorque, maxEffort)
	c.number("Joint", "Rest.Angle", j.Rest.Angle, maxAngle)
	c.number("Joint", "Rest.Reaction.Force", j.Rest.Reaction.Force.Len(), maxEffort)
	c.number("Joint", "Rest.Reaction.Torque", j.Rest.Reaction.Torque, maxEffort)
	if !c.passed() {
		return
	}

	onlyIf(c, j.Type, j.Type.hasLimit(), "Limit", j.Limit)
	onlyIf(c, j.Type, j.Type.hasMotor(), "Motor", j.Motor)
	onlyIf(c, j.Type, j.Type.hasSpring(), "Spring", j.Spring)
	record := driver.Joint{Kind: j.Type.driverKind()}
	supported(c, "Joint", "Type", j.Type, record.Needs())
	record.Motor.Enabled = j.Motor != Motor{}
	supported(c, "Joint", "Motor", j.Motor, record.Needs())
}

// onlyIf refuses a part that the joint's type would silently ignore.
func onlyIf[T comparable](c *check, t JointType, has bool, field string, part T) {
	var none T
	if !has && part != none && c.fails("Joint", field) {
		c.report(part, fmt.Sprintf("be left out of a %v joint", t))
	}
}

// jointRecord checks what the bodies and their scale have made of a joint.
func (c *check) jointRecord(j *Joint, record *driver.Joint) {
	if record.A == record.B && c.fails("Joint", "B") {
		c.report(j.B, "not be on the same body as A")
	}
	c.vector("Joint", "AnchorA", record.AnchorA)
	c.vector("Joint", "AnchorB", record.AnchorB)
	c.vector("Joint", "Target", record.Target)
	c.amount("Joint", "Length", record.Length, maxMagnitude)
}
