package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
)

// A backend tells of the bodies that a batch woke only after the next step. Until then
// their Asleep is out of date, and a rebuild or a save that believed it would leave them
// in mid-air. So the bridge notes in the world whom a batch may have woken. It errs on
// the side of waking, and every step clears the notes.

type wakeTracker struct {
	*shared
	all   *allWoken
	woken []ecs.Entity // those whose bodyStatus says so
	// mixed says that a sleeper may lie on an awake body, which no step leaves it doing.
	mixed bool
}

// allWoken is the resource that says that an edit may have woken any body at all.
type allWoken struct{ yes bool }

func newWakeTracker(s *shared) wakeTracker {
	return wakeTracker{shared: s, all: ecs.WriteResource[allWoken](s.world)}
}

// newHistory leaves the notes themselves to the world.
func (t *wakeTracker) newHistory(depth int) history.Owner {
	return history.Owners{history.List(depth, &t.woken), history.Value(depth, &t.mixed)}
}

func (t *wakeTracker) wakeAll() { t.all.yes = true }

func (t *wakeTracker) wake(r *bodyRecord) {
	if !r.Asleep {
		return
	}
	if status := t.components.statuses.Peek(r.entity); status != nil && !status.woken {
		t.components.statuses.Edit(r.entity).woken, t.woken = true, append(t.woken, r.entity)
	}
}

// committed notes whose sleep the batch's record for r is about to end.
func (t *wakeTracker) committed(r *bodyRecord, wanted bool) {
	switch {
	case !r.inBackend: // nothing can have been resting on it
	case wanted && !r.massDirty && !r.changed.HasAny(driver.FieldPose|driver.FieldType):
		if r.changed != 0 && !r.changed.HasAny(driver.FieldAsleep) {
			t.wake(r) // the solver passes it on
		}
	case r.Type != driver.DynamicBody || r.Asleep || t.mixed || r.changed.HasAny(driver.FieldType|driver.FieldAsleep):
		t.wakeAll() // a sleeper may have been resting on it
	}
	t.mixed = t.mixed || r.Asleep && !r.inBackend || r.changed.HasAny(driver.FieldAsleep)
}

func (t *wakeTracker) isWoken(r *bodyRecord) bool {
	status, _ := t.components.statuses.Get(r.entity)
	return t.all.yes || status.woken || r.target.endsAt > t.step
}

func (t *wakeTracker) clear() {
	for _, e := range t.woken {
		if status := t.components.statuses.Edit(e); status != nil {
			status.woken = false
		}
	}
	t.all.yes, t.mixed, t.woken = false, false, t.woken[:0]
}
