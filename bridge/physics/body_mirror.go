package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// bodyRecord mirrors one body. There is one for every active, enabled Body, valid
// or not, and one for every such Collider that has no Body above it.
type bodyRecord struct {
	// What write-back touches lies together, from the end of seen to the start of Body.
	seen   bodyInput
	entity ecs.Entity
	// Readings of Bridge.clock: after the step that last moved the body, and after
	// the one that ends its course to a target.
	movedAt, arrival uint64
	driver.Body      // as the backend has it, once the batch is applied

	valid   bool // fit to be simulated, and not set aside
	held    bool // in the backend
	aiming  bool // in Bridge.aiming
	touched bool // in Bridge.touched
	reweigh bool
	recheck bool              // even if its components have not changed
	changed driver.BodyFields // since the last commit

	nestedAt  uint64 // the reading of Bridge.clock when it was last put in the nest
	nestIndex int
	stretch   geom.Affine // from the entity's space to the backend body's

	// Readings of Bridge.clock: when an edit last moved the body, when one last woke
	// it, when it was last given a bad load, and after the step that last moved an ancestor.
	placedAt, stirredAt, badLoadAt, carriedAt uint64
	fault, forceFault                         fault
}

// reconcileBody brings e's body record in line with the world.
func (b *Bridge) reconcileBody(e ecs.Entity) {
	r := b.bodies.Of(e)
	in, wanted := b.readBody(e)
	switch {
	case !wanted && r == nil:
		return
	case !wanted:
		b.withdraw(r)
		b.bodies.Remove(e)
		return
	case r == nil:
		var id driver.BodyID
		id, r = b.bodies.Insert(e)
		*r = bodyRecord{entity: e, Body: driver.Body{ID: id}}
	case r.seen == in && !r.recheck:
		return
	}

	before, stretch := r.seen, r.stretch
	r.seen, r.recheck = in, false
	if !r.valid || in.placement != before.placement {
		r.stretch = b.lineageOf(e).stretch
	}
	if !b.checkBody(r) {
		b.withdraw(r)
		return
	}
	if !r.valid || r.stretch != stretch {
		b.suspectColliders(b.reachOf(r))
	}
	if r.valid {
		b.edit(r, &before)
		b.noteTeleport(r, &before)
	} else {
		b.admit(r)
	}
	if in.body.Teleport {
		b.components.bodies.Edit(e).Teleport, r.seen.body.Teleport = false, false
	}
	b.touch(r)
}

// admit starts simulating a body from its components alone.
func (b *Bridge) admit(r *bodyRecord) {
	in := &r.seen
	r.valid, r.reweigh = true, true
	r.copySettings()
	b.copyForce(r)
	r.Pose, r.Velocity = in.pose, in.driverVelocity()
	b.showAsleep(r, in.body.Asleep && r.Type != driver.StaticBody && r.Velocity == driver.Velocity{})
	if !in.implicit {
		b.showAtRest(r)
	}
}

// edit works out what a user changed in a body that is being simulated.
func (b *Bridge) edit(r *bodyRecord, before *bodyInput) {
	in := &r.seen
	changed := r.copySettings() | b.copyForce(r)
	retyped := changed.HasAny(driver.FieldType)
	r.reweigh = r.reweigh || retyped || in.body.Mass != before.body.Mass || in.mass != before.mass

	if r.Type != driver.StaticBody {
		changed |= when(retyped || in.velocity.Linear != before.velocity.Linear, driver.FieldLinearVelocity) |
			when(retyped || in.velocity.Angular != before.velocity.Angular, driver.FieldAngularVelocity) |
			when(in.body.Asleep != before.body.Asleep, driver.FieldAsleep)
	}
	if retyped || changed.HasAny(driver.FieldVelocity) {
		r.Velocity = in.driverVelocity()
	}
	b.showAsleep(r, in.body.Asleep && r.Type != driver.StaticBody)
	r.changed |= changed

	moved, underway := in.pose != before.pose, b.underway(r)
	if moved {
		r.placedAt = b.clock
	}
	switch {
	case r.Type == driver.KinematicBody && !in.body.Teleport:
		// These edits end a course, but the Transform still holds its target.
		if moved || underway && changed.HasAny(driver.FieldVelocity|driver.FieldAsleep) {
			b.aim(r)
		}
	case underway || moved && in.pose != r.Pose:
		b.jump(r)
	}
	if retyped || changed.HasAny(driver.FieldVelocity) {
		r.arrival = 0
	}
	if retyped {
		b.showAtRest(r)
	}
}

// copySettings takes over the fields that only a user changes, and returns those that differed.
func (r *bodyRecord) copySettings() driver.BodyFields {
	in := &r.seen
	return update(&r.Type, in.body.Type.driverType(), driver.FieldType) |
		update(&r.LinearDamping, in.body.LinearDamping, driver.FieldDamping) |
		update(&r.AngularDamping, in.body.AngularDamping, driver.FieldDamping) |
		update(&r.GravityScale, in.gravity, driver.FieldGravityScale) |
		update(&r.FixedRotation, in.body.FixedRotation, driver.FieldFixedRotation) |
		update(&r.Bullet, in.body.Bullet, driver.FieldBullet) |
		update(&r.NeverSleep, in.body.NeverSleep, driver.FieldNeverSleep)
}

// jump teleports the body to where the world shows it.
func (b *Bridge) jump(r *bodyRecord) {
	r.Pose, r.aiming, r.arrival = r.seen.pose, false, min(r.arrival, b.clock)
	r.changed |= driver.FieldPose
	if !r.seen.implicit {
		b.showAtRest(r)
	}
	b.touch(r)
}

// withdraw takes a body out of the simulation, with its colliders. It leaves
// nothing behind that would be wrong wherever and whenever the body comes back.
func (b *Bridge) withdraw(r *bodyRecord) {
	if !r.valid {
		return
	}
	if r.Asleep {
		b.settings.upsetAt = b.clock
	}
	b.halt(r)
	b.showAsleep(r, false)
	if r.Type != driver.StaticBody {
		b.showMotion(r, transform.Motion{})
	}
	b.showMass(r, Mass{})
	r.valid, r.aiming, r.arrival = false, false, 0
	b.suspectColliders(b.reachOf(r))
	b.touch(r)
}

func (b *Bridge) touch(r *bodyRecord) {
	if !r.touched {
		r.touched, b.touched = true, append(b.touched, r.ID)
	}
}

// commitBody puts what became of a touched body in the batch.
func (b *Bridge) commitBody(r *bodyRecord) {
	if r.valid && r.reweigh {
		b.weigh(r)
	}
	wanted := r.valid && (!r.seen.implicit || len(b.colliders.Of(r.entity).shapes) > 0)
	switch {
	case wanted && !r.held:
		b.batch.CreateBodies = append(b.batch.CreateBodies, r.Body)
	case wanted && r.changed != 0:
		b.batch.EditBodies = append(b.batch.EditBodies, driver.BodyEdit{Changed: r.changed, Body: r.Body})
	case !wanted && r.held:
		b.batch.DestroyBodies = append(b.batch.DestroyBodies, r.ID)
	}
	b.noteDisturbance(r, wanted)
	r.held, r.touched, r.reweigh, r.changed = wanted, false, false, 0
}

// update sets *field to value, and returns flag if that changed it.
func update[T comparable, F ~uint32](field *T, value T, flag F) F {
	if *field == value {
		return 0
	}
	*field = value
	return flag
}

func when[F ~uint32](condition bool, flag F) F {
	if condition {
		return flag
	}
	return 0
}
