package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// A backend tells of the bodies that a batch woke only after the next step. If it is
// lost before then, the bridge must know whom to wake in its place, or they would
// hang in mid-air. It errs on the side of waking, but only in a step with such edits.

// noteDisturbance records whose sleep the commit of r is about to end.
func (b *Bridge) noteDisturbance(r *bodyRecord, wanted bool) {
	switch {
	case !r.held: // nothing can have been resting on it
	case wanted && !r.reweigh && !r.changed.HasAny(driver.FieldPose|driver.FieldType):
		if r.changed != 0 && !r.changed.HasAny(driver.FieldAsleep) {
			r.stirredAt = b.clock // the solver passes it on
		}
	case r.Type != driver.DynamicBody || r.Asleep || r.changed.HasAny(driver.FieldType|driver.FieldAsleep):
		b.settings.upsetAt = b.clock // a sleeper may have been resting on it
	}
}

// wakeDisturbed shows as awake the bodies that the backend has woken since its last step.
func (b *Bridge) wakeDisturbed() {
	for i := range b.bodies.Rows {
		if r := &b.bodies.Rows[i]; r.held && r.Asleep && b.disturbed(r) {
			b.showAsleep(r, false)
		}
	}
}

// Disturbed reports whether the backend may have woken e's body since its last step.
func (b pipeline) Disturbed(e ecs.Entity) bool {
	r := b.simulated(e)
	return r != nil && r.Asleep && b.disturbed(r)
}

func (b *Bridge) disturbed(r *bodyRecord) bool {
	return b.settings.upsetAt == b.clock || r.stirredAt == b.clock || r.arrival > b.clock
}
