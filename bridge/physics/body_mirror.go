package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/history"
)

// There is a body record for every active, enabled Body, valid or not, and one for every such
// Collider that has no Body above it. A record's synced input is what the components said at
// the last push. Whenever the bridge writes a component it updates that copy too, so any
// difference is the game's edit. Only a valid record is in the backend, and once the batch
// is applied the backend's body equals the record's driver.Body.

type bodyMirror struct {
	*shared
	dense.Table[driver.BodyID, bodyRecord]
	wakes  wakeTracker
	queued []ecs.Entity // kinematic bodies whose target is yet to be sent
	// rebuilt says that the backend was reset between frames, which leaves backendReset to the next push.
	rebuilt bool

	// Scratch of one push.
	edited     []driver.BodyID
	teleported []ecs.Entity // those with children
}

type bodyRecord struct {
	// What write-back touches lies together, from the end of synced to the start of Body.
	synced  bodyInput
	entity  ecs.Entity
	movedAt uint64 // the step after the last one that moved it
	driver.Body

	valid     bool // fit to be simulated, and not quarantined
	inBackend bool
	retry     bool // reconcile it even if its components have not changed

	// Scratch of one push.
	edited    bool // in bodyMirror.edited
	massDirty bool
	changed   driver.BodyFields

	stretch           geom.Affine // from the entity's space to the backend body's
	target            kinematicTarget
	placedAt          uint64 // when an edit last moved it
	badLoadAt         uint64 // when it was last given an invalid force or impulse
	fault, forceFault fault
}

func (m *bodyMirror) newHistory(depth int) history.Owner {
	return history.Owners{
		m.NewHistory(depth, dense.Records[driver.BodyID, bodyRecord]{}),
		history.List(depth, &m.queued), history.Value(depth, &m.rebuilt), m.wakes.newHistory(depth),
	}
}

// simulated returns e's record if the backend holds it, or else nil.
func (m *bodyMirror) simulated(e ecs.Entity) *bodyRecord {
	if r := m.Of(e); r != nil && r.inBackend {
		return r
	}
	return nil
}

// peekSimulated is simulated for reading.
func (m *bodyMirror) peekSimulated(e ecs.Entity) *bodyRecord {
	if r := m.PeekOf(e); r != nil && r.inBackend {
		return r
	}
	return nil
}

// reconcile brings e's record in line with the world.
func (m *bodyMirror) reconcile(e ecs.Entity) {
	r := m.Of(e)
	in, wanted := m.read(e)
	switch {
	case !wanted && r == nil:
		return
	case !wanted:
		m.withdraw(r)
		m.Remove(e)
		return
	case r == nil:
		var id driver.BodyID
		id, r = m.Insert(e)
		*r = bodyRecord{entity: e, Body: driver.Body{ID: id}}
	case r.synced == in && !r.retry:
		return
	}

	before, stretch := r.synced, r.stretch
	r.stretch = m.stretchOf(e, r, &in)
	r.synced, r.retry = in, false
	c := m.check(e, r.fault)
	c.body(&in, r.stretch)
	if r.fault = c.found; !c.passed() {
		m.withdraw(r)
		return
	}
	if !r.valid || r.stretch != stretch || in.body.Type != before.body.Type {
		m.markColliders(m.colliderEntities(r))
	}
	if r.valid {
		m.edit(r, &before)
	} else {
		m.admit(r)
	}
	if in.body.Teleport {
		m.components.bodies.Edit(e).Teleport, r.synced.body.Teleport = false, false
	}
	m.markEdited(r)
}

// stretchOf returns the stretch that a body has with a new input. It keeps the old
// one while only the simulation moves it. The record may be nil.
func (m *bodyMirror) stretchOf(e ecs.Entity, r *bodyRecord, in *bodyInput) geom.Affine {
	if r != nil && r.valid && in.placement == r.synced.placement {
		return r.stretch
	}
	return m.hierarchy.chainOf(e).stretch
}

// admit starts simulating a body from its components alone.
func (m *bodyMirror) admit(r *bodyRecord) {
	in := &r.synced
	r.valid, r.massDirty, r.target.jumpedAt = true, true, m.step
	r.copySettings()
	m.copyForce(r)
	r.Pose, r.Velocity = in.pose, in.driverVelocity()
	m.writeAsleep(r, in.body.Asleep && r.Type != driver.StaticBody && r.Velocity == driver.Velocity{})
	if !in.implicit {
		m.writeAtRest(r)
	}
}

// edit works out what the game changed in a body that is being simulated.
func (m *bodyMirror) edit(r *bodyRecord, before *bodyInput) {
	in := &r.synced
	changed := r.copySettings() | m.copyForce(r)
	retyped := changed.HasAny(driver.FieldType)
	r.massDirty = r.massDirty || retyped || in.body.Mass != before.body.Mass || in.mass != before.mass

	if r.Type != driver.StaticBody {
		changed |= when(retyped || in.velocity.Linear != before.velocity.Linear, driver.FieldLinearVelocity) |
			when(retyped || in.velocity.Angular != before.velocity.Angular, driver.FieldAngularVelocity) |
			when(in.body.Asleep != before.body.Asleep, driver.FieldAsleep)
	}
	m.writeAsleep(r, in.body.Asleep && r.Type != driver.StaticBody)
	r.changed |= changed

	moved, unreached := in.pose != before.pose, r.target.unreached(m.step)
	if moved {
		r.placedAt = m.step
	}
	switch {
	case in.takesTargets():
		// The backend drops a target on these edits, but the Transform still holds it.
		if moved || unreached && changed.HasAny(driver.FieldVelocity|driver.FieldAsleep) {
			m.queueTarget(r)
		}
	case unreached || moved && in.pose != r.Pose:
		m.teleport(r)
	}
	if moved && in.teleportsChildren() && m.components.hasChildren.Has(r.entity) {
		m.teleported = append(m.teleported, r.entity)
	}
	if retyped || changed.HasAny(driver.FieldVelocity) {
		r.Velocity = in.driverVelocity()
		m.releaseTarget(r)
	}
	if retyped {
		m.writeAtRest(r)
	}
}

// copySettings takes over the fields that only the game changes, and returns those that differed.
func (r *bodyRecord) copySettings() driver.BodyFields {
	in := &r.synced
	return update(&r.Type, in.body.Type.driverType(), driver.FieldType) |
		update(&r.LinearDamping, in.body.LinearDamping, driver.FieldDamping) |
		update(&r.AngularDamping, in.body.AngularDamping, driver.FieldDamping) |
		update(&r.GravityScale, in.gravity, driver.FieldGravityScale) |
		update(&r.FixedRotation, in.body.FixedRotation, driver.FieldFixedRotation) |
		update(&r.Bullet, in.body.Bullet, driver.FieldBullet) |
		update(&r.NeverSleep, in.body.NeverSleep, driver.FieldNeverSleep)
}

// copyForce takes over the body's ConstantForce. A bad one is left out by itself.
func (m *bodyMirror) copyForce(r *bodyRecord) driver.BodyFields {
	c, force := m.check(r.entity, r.forceFault), r.synced.force
	c.effort("ConstantForce", "Force", force.Force, "Torque", force.Torque)
	if r.forceFault = c.found; !c.passed() {
		force = ConstantForce{}
	}
	return update(&r.Force, force.Force, driver.FieldForce) | update(&r.Torque, force.Torque, driver.FieldForce)
}

// withdraw takes a body out of the simulation, with its colliders. It leaves
// nothing behind that would be wrong wherever and whenever the body comes back.
func (m *bodyMirror) withdraw(r *bodyRecord) {
	if !r.valid {
		return
	}
	if r.Asleep {
		m.wakes.wakeAll()
	}
	m.stopIfDriven(r)
	m.releaseTarget(r)
	m.writeAsleep(r, false)
	if r.Type != driver.StaticBody {
		write(m.components.motions, r.entity, transform.Motion{})
	}
	m.writeMass(r, Mass{})
	r.valid, r.target = false, kinematicTarget{}
	m.markColliders(m.colliderEntities(r))
	m.markEdited(r)
}

// colliderEntities returns those whose colliders may be on a body, as hierarchy.below does.
func (m *bodyMirror) colliderEntities(r *bodyRecord) []ecs.Entity {
	if r.synced.implicit {
		return m.hierarchy.alone(r.entity)
	}
	return m.hierarchy.colliderTree(r.entity)
}

func (m *bodyMirror) markEdited(r *bodyRecord) {
	if !r.edited {
		r.edited, m.edited = true, append(m.edited, r.ID)
	}
}

// shapesChanged notes that a body's mass must be worked out again.
func (m *bodyMirror) shapesChanged(id driver.BodyID) {
	r := m.At(id)
	r.massDirty = true
	m.markEdited(r)
}

// takeEdited returns the bodies to commit, oldest first.
func (m *bodyMirror) takeEdited() []driver.BodyID {
	ids := m.edited
	m.edited = ids[:0]
	slices.SortFunc(ids, func(x, y driver.BodyID) int { return m.Peek(x).entity.Compare(m.Peek(y).entity) })
	return ids
}

// setMass leaves the backend's mass alone unless the body is dynamic, since only then is it used.
func (m *bodyMirror) setMass(r *bodyRecord, mass Mass) {
	if r.Type == driver.DynamicBody {
		r.changed |= update(&r.Mass, driver.Mass(mass), driver.FieldMass)
	}
	m.writeMass(r, mass)
}

// commit puts what became of an edited body in the batch.
func (m *bodyMirror) commit(r *bodyRecord, wanted bool) {
	switch {
	case wanted && !r.inBackend:
		m.batch.CreateBodies = append(m.batch.CreateBodies, r.Body)
	case wanted && r.changed != 0:
		m.batch.EditBodies = append(m.batch.EditBodies, driver.BodyEdit{Changed: r.changed, Body: r.Body})
	case !wanted && r.inBackend:
		m.batch.DestroyBodies = append(m.batch.DestroyBodies, r.ID)
	}
	m.wakes.committed(r, wanted)
	r.inBackend, r.edited, r.massDirty, r.changed = wanted, false, false, 0
}

// backendReset writes to the components what only the backend knew: whom it has woken,
// and who is about to stop.
func (m *bodyMirror) backendReset() {
	m.rebuilt = false
	for _, r := range m.All() {
		if r.inBackend {
			if r.Asleep && m.wakes.isWoken(r) {
				m.writeAsleep(r, false)
				m.wakes.mixed = true
			}
			m.stopIfDriven(r)
		}
	}
}

// retryInvalid marks dirty the bodies that a new backend may be able to take.
func (m *bodyMirror) retryInvalid() {
	for _, r := range m.All() {
		if m.Of(r.entity) != r {
			continue
		}
		if r.inBackend && !m.info.Capabilities.Has(driver.CapSleep) {
			m.writeAsleep(r, false)
		}
		if r.fault != (fault{}) || r.forceFault != (fault{}) {
			r.retry, m.dirty = true, append(m.dirty, r.entity)
		}
	}
}
