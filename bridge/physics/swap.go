package physics

import (
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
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
	case reflect.ValueOf(backend).Comparable() && backend == b.backend:
		return nil
	}
	b.queries.loans.note(b.world)
	_ = b.flush() // the mirror is up to date even if the old backend is past repair

	old, oldInfo := b.backend, b.info
	info, err := infoOf(backend)
	if err != nil {
		return fmt.Errorf("cannot change from %s physics: the new backend's Info failed: %w", oldInfo.Name, err)
	}
	bodies, joints := b.heldBodies(), b.heldJoints()
	err = b.findLack(info, bodies, joints)
	if err == nil {
		err = b.audition(backend, bodies, joints)
	}
	if err != nil {
		return fmt.Errorf("cannot change from %s physics to %s: %w", oldInfo.Name, info.Name, err)
	}

	b.backend, b.info, b.lost = backend, info, nil
	b.settleIn()
	if err := closeBackend(old, oldInfo.Name); err != nil {
		b.world.Report(err)
	}
	if err := b.flush(); err != nil {
		b.world.Report(err)
	}
	return nil
}

// findLack names, for each feature in use that a backend lacks, the first entity to use it.
func (b *Bridge) findLack(info driver.Info, bodies []driver.BodyID, joints []*jointRecord) error {
	var found []error
	covered := info.Capabilities
	for e, needs := range b.needsOf(bodies, joints) {
		if lacking := needs &^ covered; lacking != 0 {
			covered |= lacking
			found = append(found, lackError{fmt.Errorf("%s needs %v, which the %s backend lacks", b.world.Describe(e), lacking, info.Name)})
		}
	}
	return errors.Join(found...)
}

// needsOf yields the optional features that each body, piece of a collider and joint uses.
func (b *Bridge) needsOf(bodies []driver.BodyID, joints []*jointRecord) iter.Seq2[ecs.Entity, driver.Capability] {
	return func(yield func(ecs.Entity, driver.Capability) bool) {
		for _, id := range bodies {
			r := &b.bodies.rows[id]
			needs := r.Needs()
			if r.seen.pose.Rotation != 0 || r.Torque != 0 { // the pose may be a target
				needs |= driver.CapRotation
			}
			if !yield(r.entity, needs) {
				return
			}
			for c := range b.collidersOn(r) {
				for _, shape := range c.shapes {
					if !yield(c.entity, b.shapes.rows[shape].Needs()) {
						return
					}
				}
			}
		}
		for _, r := range joints {
			if !yield(r.entity, r.Needs()) {
				return
			}
		}
	}
}

// audition has a backend take a step that is thrown away, and then fills it for
// good. It leaves the mirror and the world as they are.
func (b *Bridge) audition(backend driver.Backend, bodies []driver.BodyID, joints []*jointRecord) error {
	var out driver.Results
	try := func(batch *driver.Batch) error {
		if err := refill(backend, batch, &out); err != nil {
			return err
		}
		return stepOn(backend, b.settings.source.Step(), &out)
	}
	batch := b.restate(bodies, joints)
	if cause := try(batch); cause != nil {
		switch n, sure := firstToFail(len(bodies)+len(joints), func(n int) error { return try(b.restate(firstOf(n, bodies, joints))) }); {
		case !sure:
			return fmt.Errorf("it failed a trial step: %w", cause)
		case n == 0:
			return fmt.Errorf("it fails even when empty: %w", cause)
		case n <= len(bodies):
			return fmt.Errorf("it fails on %s: %w", b.world.Describe(b.bodies.rows[bodies[n-1]].entity), cause)
		default:
			return fmt.Errorf("it fails on %s: %w", b.world.Describe(joints[n-1-len(bodies)].entity), cause)
		}
	}
	for i := range out.Bodies {
		if state := &out.Bodies[i]; !withinLimits(state) {
			return fmt.Errorf("it fails on %s: %w", b.world.Describe(b.bodies.rows[state.ID].entity), runaway(state))
		}
	}
	return refill(backend, batch, &out)
}

// settleIn brings the mirror in line with a backend that has just been filled, and
// has the next push look again at all that the last one could not take or find.
func (b *Bridge) settleIn() {
	b.forgetContacts()
	b.wakeDisturbed()
	b.haltAll()
	for i := range b.bodies.rows {
		r := &b.bodies.rows[i]
		if b.bodies.of(r.entity) != r {
			continue
		}
		if r.held && !b.info.Capabilities.Has(driver.CapSleep) {
			b.showAsleep(r, false)
		}
		if r.fault != (fault{}) || r.forceFault != (fault{}) {
			r.recheck, b.suspects = true, append(b.suspects, r.entity)
		}
	}
	for i := range b.colliders.rows {
		switch c := &b.colliders.rows[i]; {
		case b.colliders.of(c.entity) != c:
		case c.fault != (fault{}): // it has no shapes, so it can be taken off its body
			c.body, b.suspects = 0, append(b.suspects, c.entity)
		case c.senses:
			b.noteCollider(c)
		}
	}
	for i := range b.joints.rows {
		if r := &b.joints.rows[i]; b.joints.of(r.entity) == r && r.fault != (fault{}) {
			b.joints.suspects = append(b.joints.suspects, r.entity)
		}
	}
}
