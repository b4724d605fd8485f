package physics

import (
	"errors"
	"reflect"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// SetBackend moves to another backend between two steps, fills it from the world,
// and closes the old one. Poses, velocities, joints, waiting loads, targets,
// interpolation and sleep carry over, and contacts that persist raise no events.
// What was left out because the old backend lacked a feature joins.
//
// If the new one lacks something that is being simulated, or fails a trial step,
// the old one stays, the error says why, and the caller keeps the new one. Either
// way pending edits are pushed first, as they are by a query.
func (b pipeline) SetBackend(backend driver.Backend) error {
	switch {
	case b.closed:
		return errors.New("physics: the bridge is closed")
	case backend == nil:
		return errors.New("physics: the new backend is nil; for one that does nothing, use driver.Null")
	case reflect.ValueOf(backend).Comparable() && backend == b.Backend():
		return nil
	}
	b.queries.loans.note(b.world)
	_ = b.flush() // the mirror is up to date even if the old backend is past repair

	if err := b.backend.Replace(backend, b.settings.source.Step()); err != nil {
		return err
	}
	b.settleIn()
	if err := b.flush(); err != nil {
		b.world.Report(err)
	}
	return nil
}

// settleIn brings the mirror in line with a backend that has just been filled, and
// has the next push look again at all that the last one could not take or find.
func (b *Bridge) settleIn() {
	for i := range b.bodies.Rows {
		r := &b.bodies.Rows[i]
		if b.bodies.Of(r.entity) != r {
			continue
		}
		if r.held && !b.backend.Info().Capabilities.Has(driver.CapSleep) {
			b.showAsleep(r, false)
		}
		if r.fault != (fault{}) || r.forceFault != (fault{}) {
			r.recheck, b.suspects = true, append(b.suspects, r.entity)
		}
	}
	for i := range b.colliders.Rows {
		switch c := &b.colliders.Rows[i]; {
		case b.colliders.Of(c.entity) != c:
		case c.fault != (fault{}): // it has no shapes, so it can be taken off its body
			c.body, b.suspects = 0, append(b.suspects, c.entity)
		case c.senses():
			b.noteCollider(c)
		}
	}
	for i := range b.joints.Rows {
		if r := &b.joints.Rows[i]; b.joints.Of(r.entity) == r && r.fault != (fault{}) {
			b.joints.suspects = append(b.joints.suspects, r.entity)
		}
	}
}
