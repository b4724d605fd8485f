package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// forceMirror holds the loads of the step in hand, which a rebuild sends again.
type forceMirror struct {
	batch driver.Batch // only Impulses and Forces
}

func (b *Bridge) takeLoads() {
	queue, batch := b.components.loads, &b.forces.batch
	batch.Impulses, batch.Forces = batch.Impulses[:0], batch.Forces[:0]
	slices.SortFunc(queue.waiting, compareLoads)
	for i := range queue.waiting {
		l := &queue.waiting[i]
		r := b.endOf(l.entity).body
		if r == nil || r.Type != driver.DynamicBody || !b.checkLoad(r, l) {
			continue
		}
		record := driver.Load{Body: r.ID, AtPoint: l.atPoint, Point: l.point, Linear: l.linear, Angular: l.angular}
		if l.impulse {
			batch.Impulses = append(batch.Impulses, record)
		} else {
			batch.Forces = append(batch.Forces, record)
		}
	}
	queue.waiting = queue.waiting[:0]
}

// compareLoads gives an order that owes nothing to that of the calls, on which a
// floating-point sum would depend.
func compareLoads(x, y load) int {
	if order := x.entity.Compare(y.entity); order != 0 {
		return order
	}
	return cmp.Or(compareVectors(x.linear, y.linear), cmp.Compare(x.angular, y.angular),
		compareVectors(x.point, y.point), cmp.Compare(when(x.atPoint, uint32(1)), when(y.atPoint, uint32(1))))
}

func compareVectors(v, w geom.Vec2) int { return cmp.Or(cmp.Compare(v.X, w.X), cmp.Compare(v.Y, w.Y)) }

// checkLoad reports a bad load once for as long as the body gets one in every step.
func (b *Bridge) checkLoad(r *bodyRecord, l *load) bool {
	linear, angular := "Force", "Torque"
	if l.impulse {
		linear, angular = "Impulse", "AngularImpulse"
	}
	c := b.check(l.entity, fault{})
	c.silent = r.badLoadAt != 0 && r.badLoadAt+1 >= b.clock
	c.effort("Forces", linear, l.linear, angular, l.angular)
	c.vector("Forces", "Point", l.point)
	if !c.passed() {
		r.badLoadAt = b.clock
	}
	return c.passed()
}

// dropForces keeps a pause from saving up the forces of its frames.
func (b *Bridge) dropForces() {
	queue := b.components.loads
	queue.waiting = slices.DeleteFunc(queue.waiting, func(l load) bool { return !l.impulse })
}

func (c *components) constantForceOf(e ecs.Entity) ConstantForce {
	if c.constantForces.Enabled(e) {
		return *c.constantForces.Peek(e)
	}
	return ConstantForce{}
}

// copyForce takes over the body's ConstantForce. A bad one is left out by itself.
func (b *Bridge) copyForce(r *bodyRecord) driver.BodyFields {
	c, force := b.check(r.entity, r.forceFault), r.seen.force
	c.effort("ConstantForce", "Force", force.Force, "Torque", force.Torque)
	if r.forceFault = c.found; !c.passed() {
		force = ConstantForce{}
	}
	return update(&r.Force, force.Force, driver.FieldForce) | update(&r.Torque, force.Torque, driver.FieldForce)
}
