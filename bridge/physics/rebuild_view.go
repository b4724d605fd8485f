package physics

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
)

// rebuildView shows the mirror to the supervisor. It implements [supervisor.Mirror].
type rebuildView struct {
	*mirror
	resetContacts func()
}

func (v rebuildView) HoldsBody(id driver.BodyID) bool {
	return v.bodies.Peek(id).inBackend
}

func (v rebuildView) HoldsShape(id driver.ShapeID) bool {
	return v.colliders.shapes.Peek(id).ID != 0
}

func (v rebuildView) HoldsJoint(id driver.JointID) bool {
	return v.joints.Peek(id).inBackend
}

// Contents lists the bodies as BackendReset leaves them. It asks the records alone, and not
// the hierarchy, which after a restore may have edits that no push has seen.
func (v rebuildView) Contents() *supervisor.Contents {
	contents := &supervisor.Contents{World: v.settings.sent}
	shapes := v.shapesByBody()
	for id, r := range v.bodies.PeekAll() {
		if r.inBackend {
			contents.Bodies = append(contents.Bodies, v.contentsOf(r, shapes[id]))
		}
	}
	for _, r := range v.joints.PeekAll() {
		if r.inBackend {
			joint := supervisor.Joint{Entity: r.entity, Joint: &r.Joint}
			if start, ok := r.warmStart(); ok {
				joint.Reaction = start
			}
			contents.Joints = append(contents.Joints, joint)
		}
	}
	slices.SortFunc(contents.Bodies, func(x, y supervisor.Body) int { return x.Entity.Compare(y.Entity) })
	slices.SortFunc(contents.Joints, func(x, y supervisor.Joint) int { return x.Entity.Compare(y.Entity) })
	return contents
}

func (v rebuildView) contentsOf(r *bodyRecord, shapes []supervisor.Shape) supervisor.Body {
	body := supervisor.Body{Entity: r.entity, Body: r.Body, Shapes: shapes, Target: r.driverTarget(v.step)}
	body.Asleep = r.Asleep && !v.bodies.wakes.isWoken(r)
	if v.bodies.isDriven(r) {
		body.Velocity = driver.Velocity{}
	}
	return body
}

// shapesByBody lists the shapes of each body id, those of its oldest collider first.
func (v rebuildView) shapesByBody() [][]supervisor.Shape {
	var colliders []*colliderRecord
	for _, c := range v.colliders.PeekAll() {
		colliders = append(colliders, c)
	}
	slices.SortFunc(colliders, func(x, y *colliderRecord) int { return x.entity.Compare(y.entity) })
	shapes := make([][]supervisor.Shape, v.bodies.End())
	for _, c := range colliders {
		ids := c.shapes
		if c.terrain != nil {
			ids = v.terrains.patches.appendOutline(slices.Clone(ids), c.terrain)
		}
		for _, id := range ids {
			shapes[c.body] = append(shapes[c.body], supervisor.Shape{Entity: c.entity, Shape: &v.colliders.shapes.Peek(id).Shape})
		}
	}
	return shapes
}

func (v rebuildView) BackendReset() {
	v.resetContacts()
	v.bodies.backendReset()
}

func (v rebuildView) BackendRefilled() {
	v.resetContacts()
	v.bodies.rebuilt = true
}

// Quarantine leaves the records matching their components, so nothing looks at them
// again until one of those changes.
func (v rebuildView) Quarantine(faults []supervisor.Fault) {
	const format = "%s is out of the simulation until its %s is edited: %w"
	for _, fault := range faults {
		if fault.Joint != 0 {
			r := v.joints.At(fault.Joint)
			v.world.Report(fmt.Errorf(format, v.world.Describe(r.entity), "Joint", fault.Cause))
			r.quarantined = true
			v.joints.destroy(r)
		} else if r := v.bodies.At(fault.Body); r.valid {
			v.world.Report(fmt.Errorf(format, v.world.Describe(r.entity), "Body, Transform or Velocity", fault.Cause))
			v.bodies.withdraw(r)
		}
	}
	v.commit(false)
	v.colliders.forgetDestroyed()
	v.batch.Reset()
}

func (v rebuildView) TornJoints(results *driver.Results) []supervisor.Fault {
	return v.joints.torn(results)
}
