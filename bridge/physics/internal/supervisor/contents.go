package supervisor

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// Contents is all that a backend should hold, oldest first. Its records are numbered
// through the bodies and then the joints, so that any first few can stand alone.
type Contents struct {
	World  driver.World
	Bodies []Body
	Joints []Joint
}

// Body is a body with all that is its own.
type Body struct {
	Entity ecs.Entity
	driver.Body
	Shapes []Shape
	// Target is the one that it is moving to, unless that has no Steps.
	Target driver.Target
}

// Shape is a piece of an entity's collider.
type Shape struct {
	Entity ecs.Entity
	*driver.Shape
}

// Joint is an entity's joint.
type Joint struct {
	Entity ecs.Entity
	*driver.Joint
	// Reaction is the one to start from, unless that has no ID.
	Reaction driver.JointState
}

func (c *Contents) len() int { return len(c.Bodies) + len(c.Joints) }

// batch returns the one that gives an empty backend the first n records, and those of
// the loads, if any, that act on them.
func (c *Contents) batch(n int, loads *driver.Batch) *driver.Batch {
	batch := &driver.Batch{SetWorld: true, World: c.World}
	sent := map[driver.BodyID]bool{}
	for i := range min(n, len(c.Bodies)) {
		body := &c.Bodies[i]
		batch.CreateBodies = append(batch.CreateBodies, body.Body)
		for _, shape := range body.Shapes {
			batch.CreateShapes = append(batch.CreateShapes, *shape.Shape)
		}
		if body.Target.Steps > 0 {
			batch.Targets = append(batch.Targets, body.Target)
		}
		if loads != nil && loads.Len() > 0 {
			sent[body.ID] = true
		}
	}
	for _, joint := range c.Joints[:max(n-len(c.Bodies), 0)] {
		batch.CreateJoints = append(batch.CreateJoints, *joint.Joint)
		if joint.Reaction.ID != 0 {
			batch.Reactions = append(batch.Reactions, joint.Reaction)
		}
	}
	if loads != nil {
		unsent := func(l driver.Load) bool { return !sent[l.Body] }
		batch.Impulses = slices.DeleteFunc(slices.Clone(loads.Impulses), unsent)
		batch.Forces = slices.DeleteFunc(slices.Clone(loads.Forces), unsent)
	}
	return batch
}

// blame returns the entity of the record at an index, and the fault that names it.
func (c *Contents) blame(i int, cause error) (ecs.Entity, Fault) {
	if i < len(c.Bodies) {
		return c.Bodies[i].Entity, Fault{Body: c.Bodies[i].ID, Cause: cause}
	}
	joint := c.Joints[i-len(c.Bodies)]
	return joint.Entity, Fault{Joint: joint.ID, Cause: cause}
}

// eachNeed visits the optional features that each body, shape and joint uses, with the number of its record.
func (c *Contents) eachNeed(visit func(record int, e ecs.Entity, needs driver.Capability)) {
	for i := range c.Bodies {
		body := &c.Bodies[i]
		needs := body.Needs()
		if body.Target.Pose.Rotation != 0 || body.Torque != 0 {
			needs |= driver.CapRotation
		}
		visit(i, body.Entity, needs)
		for _, shape := range body.Shapes {
			visit(i, shape.Entity, shape.Needs())
		}
	}
	for i, joint := range c.Joints {
		visit(len(c.Bodies)+i, joint.Entity, joint.Needs())
	}
}
