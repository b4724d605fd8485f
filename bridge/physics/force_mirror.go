package physics

import (
	"cmp"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Forces and impulses wait in the world's queue, so they outlast a backend and a bridge. They
// go to the backend with the step and not with a push, so they act after every edit, and they
// are sorted, so the order of the calls leaves no trace in a sum.

type forceMirror struct {
	*shared
	colliders *colliderMirror
	queue     *loadQueue

	loads driver.Batch // scratch: those of the step in hand
}

func newForceMirror(m *mirror) forceMirror {
	return forceMirror{shared: m.shared, colliders: m.colliders, queue: loadQueueOf(m.world)}
}

// take empties the queue into a batch, which is valid until the next call.
func (m *forceMirror) take() *driver.Batch {
	queue, batch := m.queue, &m.loads
	batch.Impulses, batch.Forces = batch.Impulses[:0], batch.Forces[:0]
	slices.SortFunc(queue.waiting, compareLoads)
	for i := range queue.waiting {
		l := &queue.waiting[i]
		r := m.colliders.endOf(l.entity).body
		if r == nil || r.Type != driver.DynamicBody || !m.checkLoad(r, l) {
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
	return batch
}

func compareLoads(x, y load) int {
	if order := x.entity.Compare(y.entity); order != 0 {
		return order
	}
	return cmp.Or(compareVectors(x.linear, y.linear), cmp.Compare(x.angular, y.angular),
		compareVectors(x.point, y.point), cmp.Compare(when(x.atPoint, uint32(1)), when(y.atPoint, uint32(1))))
}

func compareVectors(v, w geom.Vec2) int { return cmp.Or(cmp.Compare(v.X, w.X), cmp.Compare(v.Y, w.Y)) }

// checkLoad reports a bad load once for as long as the body gets one in every step.
func (m *forceMirror) checkLoad(r *bodyRecord, l *load) bool {
	linear, angular := "Force", "Torque"
	if l.impulse {
		linear, angular = "Impulse", "AngularImpulse"
	}
	c := m.check(l.entity, fault{})
	c.silent = r.badLoadAt != 0 && r.badLoadAt+1 >= m.step
	c.effort("Forces", linear, l.linear, angular, l.angular)
	c.vector("Forces", "Point", l.point)
	if !c.passed() {
		r.badLoadAt = m.step
	}
	return c.passed()
}

// dropForces keeps a pause from saving up the forces of its frames.
func (m *forceMirror) dropForces() {
	m.queue.waiting = slices.DeleteFunc(m.queue.waiting, func(l load) bool { return !l.impulse })
}
