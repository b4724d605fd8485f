package physics

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
)

// The mirror holds what the components said at the last push, and what the backend was
// given for that. Its parts depend on each other one way: joints on colliders, colliders
// on bodies, and all on the hierarchy. This file alone knows the order in which they run.
//
// Entities are reconciled in creation order, so that neither the batch nor any id depends
// on archetypes or on the sync mode. Reconciling one that has not changed does nothing,
// so a dirty list may hold too many. The batch is empty after each Apply.

type mirror struct {
	*shared
	watch     *watch
	settings  settingsMirror
	bodies    *bodyMirror
	colliders *colliderMirror
	terrains  *terrainMirror
	streamer  *terrainStreamer
	joints    *jointMirror
	baselines *baselines
	bulkAt    uint64 // the step before which a bulk batch was last applied

	// What an early push has reconciled, for the next collect to look at again.
	early, earlyJoints []ecs.Entity
}

// shared is what every part of the bridge may use.
type shared struct {
	world        *ecs.World
	components   components
	hierarchy    hierarchy
	terrainTypes *terrainTypes
	info         *driver.Info // of the present backend
	step         uint64       // the number of the coming step, from 1; all times in the mirror are such numbers

	dirty   []ecs.Entity // those whose body or collider may differ from the mirror
	steered []ecs.Entity // dynamic bodies that differ only in velocity, which is nothing to their colliders
	carried []ecs.Entity // static and kinematic bodies whose ancestors the last step moved
	batch   driver.Batch
}

func newShared(w *ecs.World) *shared {
	s := &shared{world: w, components: componentsOf(w), terrainTypes: ecs.WriteResource[terrainTypes](w), step: 1}
	s.hierarchy = hierarchy{world: w, components: &s.components}
	return s
}

func newMirror(w *ecs.World) *mirror {
	s := newShared(w)
	m := &mirror{shared: s, watch: newWatch(w, &s.components), settings: settingsMirror{shared: s, source: SettingsOf(w)}}
	m.bodies = &bodyMirror{shared: s, wakes: newWakeTracker(s)}
	m.terrains = &terrainMirror{shared: s, bodies: m.bodies}
	m.colliders = &colliderMirror{shared: s, bodies: m.bodies, terrains: m.terrains}
	m.terrains.patches = patchMirror{shared: s, colliders: m.colliders, parts: partReader{noSensors: true}}
	m.joints = &jointMirror{shared: s, bodies: m.bodies, colliders: m.colliders}
	m.streamer = newTerrainStreamer(m)
	m.baselines = ecs.WriteResource[baselines](w)
	m.baselines.attach(m)
	return m
}

// newHistory covers the mirror's own state, and not that of its parts.
func (m *mirror) newHistory(depth int) history.Owner {
	return history.Owners{
		history.Value(depth, &m.step), history.List(depth, &m.dirty), history.List(depth, &m.steered), history.List(depth, &m.carried),
		history.List(depth, &m.early), history.List(depth, &m.earlyJoints), history.AfterRestore(m.hierarchy.forget),
	}
}

// collect adds the entities that differ from the mirror to the dirty lists, and returns
// how many rows it looked at. Both sync modes make the same comparison; only the rows differ.
func (m *mirror) collect() (visited int) {
	m.hierarchy.forget()
	m.dirty, m.joints.dirty = append(m.dirty, m.early...), append(m.joints.dirty, m.earlyJoints...)
	m.early, m.earlyJoints = m.early[:0], m.earlyJoints[:0]
	t := m.watch
	bodies := t.bodies.scan(&m.dirty, m.bodies.compare)
	colliders := t.colliders.scan(&m.dirty, m.colliders.compare)
	t.adopt(m.terrainTypes)
	terrains := t.terrains.appendAll(&m.dirty) // they are few, and reconciling is their comparison
	joints := t.joints.scan(&m.joints.dirty, m.joints.compare)
	if t.bodies.missedRemovals() && bodies.known+colliders.known != m.bodies.Len()+m.colliders.Len() {
		m.dirty = m.colliders.appendRemoved(m.bodies.appendRemoved(m.dirty))
	}
	if t.joints.missedRemovals() && joints.known != m.joints.Len() {
		m.joints.dirty = m.joints.appendRemoved(m.joints.dirty)
	}
	owners := t.scanOwners(func(e ecs.Entity) { m.markColliders(m.hierarchy.colliderTree(e)) })
	return bodies.visited + colliders.visited + terrains + joints.visited + owners
}

// collectEarly stands in for collect in the middle of a game's code, once the overlay has
// marked the bodies and colliders. That code may yet write the rows that it has marked, so
// nothing is propagated, and whatever is reconciled now is reconciled again.
func (m *mirror) collectEarly() {
	m.hierarchy.forget()
	if m.watch.joints.appendAll(&m.joints.dirty); m.watch.joints.missedRemovals() {
		m.joints.dirty = m.joints.appendRemoved(m.joints.dirty)
	}
	m.early, m.earlyJoints = append(m.early, m.dirty...), append(m.earlyJoints, m.joints.dirty...)
}

// reconcile brings the dirty entities' records in line with their components, and fills the batch.
func (m *mirror) reconcile(targets targetAction) {
	// The last Apply was the last call that could mention a retired id.
	m.bodies.Recycle()
	m.colliders.Recycle()
	m.colliders.shapes.Recycle()
	m.joints.Recycle()
	m.terrains.records.Recycle()
	m.streamer.pinners.Recycle()
	m.watch.mute(func() {
		if m.bodies.rebuilt {
			m.bodies.backendReset()
		}
		if m.settings.reconcile() && m.bodies.Len() > 0 {
			m.bodies.wakes.wakeAll()
		}
		m.baselines.wakeDisturbed()
		// An entity is older than any that reuses its index, so it leaves first.
		m.dirty = inCreationOrder(m.dirty)
		m.reserveForBulk()
		for _, e := range m.dirty {
			m.checkHasTransform(e)
			m.bodies.reconcile(e) // may mark the body's colliders dirty
		}
		for _, e := range inCreationOrder(m.steered) {
			m.bodies.reconcile(e)
		}
		m.steered = m.steered[:0]
		m.bodies.teleportChildren()
		m.bodies.flushTargets(targets)
		m.commit(targets == sendTargets)
	})
}

// commit settles the dirty colliders, which need to know whether their bodies are valid,
// then the terrain around the bodies, and then the bodies, which need to know what their colliders
// weigh. The joints come last, when it is known which bodies the backend will hold.
func (m *mirror) commit(stepping bool) {
	for _, e := range inCreationOrder(m.dirty) {
		m.colliders.reconcile(e)
		m.joints.markDirtyOn(e)
	}
	m.dirty = m.dirty[:0]
	m.streamer.reconcile(stepping)
	for _, id := range m.bodies.takeEdited() {
		r := m.bodies.At(id)
		if r.valid && r.massDirty {
			m.bodies.setMass(r, m.colliders.massOf(r))
		}
		wanted := r.valid && (!r.synced.implicit || len(m.colliders.Of(r.entity).shapes) > 0)
		// The shapes of a body without mass are nothing to its joints, of which a level may have many.
		if r.Type == driver.DynamicBody || wanted != r.inBackend || r.changed != 0 || r.jumpedIn(m.step) {
			m.joints.markDirtyOn(r.entity)
		}
		m.bodies.commit(r, wanted)
	}
	m.joints.reconcileDirty()
}

// checkHasTransform reports a body or collider that is about to leave the simulation only
// because its Transform was removed. Its record goes with it, so that is said once.
func (m *mirror) checkHasTransform(e ecs.Entity) {
	c := &m.components
	if c.locals.Has(e) || !m.world.Active(e) {
		return
	}
	if m.bodies.PeekOf(e) != nil && c.bodies.Enabled(e) || m.colliders.PeekOf(e) != nil && c.colliders.Enabled(e) {
		m.world.Report(fmt.Errorf("%s has lost its Transform, and is out of the simulation until it has one", m.world.Describe(e)))
	}
}

// endStep is called once the backend has taken a step.
func (m *mirror) endStep() {
	m.step++
	m.bodies.wakes.clear()
}

// backendReplaced has the next push look again at all that the old backend could not take or find.
func (m *mirror) backendReplaced() {
	m.bodies.retryInvalid()
	m.terrains.backendReplaced()
	m.colliders.retryInvalid()
	m.joints.retryInvalid()
}

func (m *mirror) close() {
	m.watch.close()
	m.bodies.backendReset()
	m.bodies.wakes.clear()
	m.baselines.detach(m)
}

// markColliders marks those of the entities dirty that have a collider.
func (s *shared) markColliders(entities []ecs.Entity) {
	for _, e := range entities {
		if s.components.colliders.Has(e) || s.components.terrains.Has(e) {
			s.dirty = append(s.dirty, e)
		}
	}
}

func inCreationOrder(entities []ecs.Entity) []ecs.Entity {
	slices.SortFunc(entities, ecs.Entity.Compare)
	return slices.Compact(entities)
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
