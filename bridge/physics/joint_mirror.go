package physics

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// There is a joint record for every active, enabled Joint, acting or not. A joint is in the
// backend only while both its bodies are, so it is reconciled after them, and whenever an
// entity that it depends on is: the two that it names, and the owners of their bodies.

type jointMirror struct {
	*shared
	dense.Table[driver.JointID, jointRecord]
	bodies    *bodyMirror
	colliders *colliderMirror
	byEntity  dense.Adjacency[driver.JointID] // by what they depend on
	opened    openedGap
	dirty     []ecs.Entity

	// Scratch.
	followed int // how many of a push's were marked for their bodies' sake
	broke    []JointBroke
	poses    []geom.Pose // by body id
}

type jointRecord struct {
	entity       ecs.Entity
	synced       Joint
	driver.Joint // as the backend has it, once the batch is applied
	reaction     Reaction
	turns        float64 // whole ones, in radians, by which the backend's Angle differs from the component's

	inBackend   bool
	quarantined bool // it made the backend fail, and has not been edited since
	fault       fault
}

func (m *jointMirror) newHistory(depth int) history.Owner {
	return history.Owners{
		m.NewHistory(depth, dense.Records[driver.JointID, jointRecord]{}),
		m.byEntity.NewHistory(depth), history.Value(depth, &m.opened), history.List(depth, &m.dirty),
	}
}

// appendRemoved appends the entities that have a record, but that no scan would meet.
func (m *jointMirror) appendRemoved(entities []ecs.Entity) []ecs.Entity {
	for _, r := range m.PeekAll() {
		if m.PeekOf(r.entity) == r && !m.components.liveJoints.Matches(r.entity) {
			entities = append(entities, r.entity)
		}
	}
	return entities
}

// retryInvalid marks dirty the joints that a new backend may be able to take.
func (m *jointMirror) retryInvalid() {
	for _, r := range m.PeekAll() {
		if m.PeekOf(r.entity) == r && r.fault != (fault{}) {
			m.dirty = append(m.dirty, r.entity)
		}
	}
}

// compare marks dirty the joints of a batch that differ from the mirror, and returns how many have a record.
func (m *jointMirror) compare(batch ecs.Batch) (known int) {
	joints, reactions := m.components.joints.Reader.Of(batch), m.components.reactions.Reader.Of(batch)
	for i, e := range batch.Entities() {
		r := m.PeekOf(e)
		if r != nil {
			known++
		}
		if r == nil || r.synced != joints[i] || r.reaction != reactions[i] {
			m.dirty = append(m.dirty, e)
		}
	}
	return known
}

// markDirtyOn marks the joints that a change of e's body or collider may affect.
func (m *jointMirror) markDirtyOn(e ecs.Entity) {
	for id := range m.byEntity.Of(e) {
		m.dirty = append(m.dirty, m.Peek(id).entity)
		m.followed++
	}
}

// reconcileDirty must come after the bodies have been committed.
func (m *jointMirror) reconcileDirty() {
	for _, e := range inCreationOrder(m.dirty) {
		m.reconcile(e)
	}
	m.dirty = m.dirty[:0]
}

// reconcile brings e's joint record in line with the world.
func (m *jointMirror) reconcile(e ecs.Entity) {
	r := m.Of(e)
	if !m.components.liveJoints.Matches(e) {
		if r != nil {
			m.destroy(r)
			m.byEntity.Clear(r.ID)
			m.Remove(e)
		}
		return
	}
	component := *m.components.joints.Peek(e)
	j, isNew := component, r == nil
	if isNew {
		var id driver.JointID
		id, r = m.Insert(e)
		*r = jointRecord{entity: e, synced: j, Joint: driver.Joint{ID: id}, reaction: *m.components.reactions.Peek(e)}
	}
	before := r.synced
	r.quarantined = r.quarantined && j == before
	forgot := j.Rest == before.Rest && (j.Type != before.Type || j.first() != before.first() || j.B != before.B)
	if forgot {
		j.Rest = Rest{}
	}

	c := m.check(e, r.fault)
	if !j.Broken {
		c.jointEnds(&j, &before, isNew)
		c.jointFields(&j)
	}
	record, acts := m.attach(r, &j, &c)
	if acts && j.Rest.Reaction != (Reaction{}) {
		r.reaction, j.Rest.Reaction = j.Rest.Reaction, Reaction{}
	}
	r.synced, r.fault = j, c.found
	if forgot || acts && j != component {
		*m.components.joints.Edit(e) = j
	}
	if acts {
		m.send(r, &record)
	} else {
		m.destroy(r)
	}
}

// attach finds the joint's bodies. If it can act on them, it completes j and returns
// what the backend should hold.
func (m *jointMirror) attach(r *jointRecord, j *Joint, c *check) (record driver.Joint, acts bool) {
	var depends [dense.Slots]ecs.Entity
	var ends [2]end
	for i, e := range [...]ecs.Entity{j.first(), j.B} {
		ends[i] = m.colliders.endOf(ecs.Entity{})
		if m.world.Alive(e) {
			depends[i], ends[i] = e, m.colliders.endOf(e)
		}
		if body := ends[i].body; body != nil && body.entity != e {
			depends[2+i] = body.entity
		}
	}
	m.byEntity.Set(r.ID, depends)

	toWorld := j.first().IsZero() && !j.Rest.Paired
	if j.Broken || r.quarantined || !c.passed() || ends[1].body == nil || ends[0].body == nil && !toWorld {
		return record, false
	}
	measured := *j
	measured.measure(&ends[0], &ends[1])
	record = measured.translate(&ends[0], &ends[1])
	record.ID = r.ID
	a, b := ends[0].body, ends[1].body
	if !r.inBackend || record.A != r.A || record.B != r.B || a.jumpedIn(m.step) || b.jumpedIn(m.step) {
		r.turns = lostTurns(&record, a, b)
	}
	record.Angle += r.turns
	if c.jointRecord(&measured, &record); c.passed() {
		*j = measured
	}
	return record, c.passed()
}

func (m *jointMirror) send(r *jointRecord, to *driver.Joint) {
	if r.inBackend && (to.Kind != r.Kind || to.A != r.A || to.B != r.B) {
		m.destroy(r)
	}
	m.writeReaction(r, r.reaction)
	m.noteGap(r, to)
	switch {
	case !r.inBackend:
		m.batch.CreateJoints = append(m.batch.CreateJoints, *to)
		if start, ok := r.warmStart(); ok {
			m.batch.Reactions = append(m.batch.Reactions, start)
		}
	case *to != r.Joint:
		m.batch.EditJoints = append(m.batch.EditJoints, *to)
	default:
		return
	}
	r.Joint, r.inBackend = *to, true
	m.wakeBodies(r)
}

// warmStart returns the load from which a backend that is new to the joint starts, if it has one.
func (r *jointRecord) warmStart() (driver.JointState, bool) {
	return driver.JointState{ID: r.ID, Force: r.reaction.Force, Torque: r.reaction.Torque}, r.reaction.startsSolver()
}

// startsSolver reports whether there is a load, and it is not that of a solver that has blown up.
func (r Reaction) startsSolver() bool {
	return r != Reaction{} && r.Force.Len()+math.Abs(r.Torque) <= maxEffort
}

func (m *jointMirror) destroy(r *jointRecord) {
	m.writeReaction(r, Reaction{})
	if r.inBackend {
		r.inBackend = false
		m.batch.DestroyJoints = append(m.batch.DestroyJoints, r.ID)
		m.wakeBodies(r)
	}
}

func (m *jointMirror) wakeBodies(r *jointRecord) {
	m.bodies.wakes.wake(m.bodies.Peek(r.A)) // row 0, the world's, is spare
	m.bodies.wakes.wake(m.bodies.Peek(r.B))
}

// filters reports whether a joint keeps two bodies from colliding.
func (m *jointMirror) filters(x, y *bodyRecord) bool {
	if x.Type != driver.DynamicBody { // the ground is likely to have far more joints
		x, y = y, x
	}
	for id := range m.byEntity.Of(x.entity) {
		if j := m.Peek(id); j.inBackend && !j.CollideConnected && (j.A == x.ID && j.B == y.ID || j.A == y.ID && j.B == x.ID) {
			return true
		}
	}
	return false
}

// writeResults writes the reactions of a step, and sends events for the joints that broke.
func (m *jointMirror) writeResults(states []driver.JointState) {
	for i := range states {
		state := &states[i]
		r, reaction := m.At(state.ID), Reaction{state.Force, state.Torque}
		if !state.Force.Finite() || !(math.Abs(state.Torque) <= math.MaxFloat64) {
			reaction = r.reaction
		}
		if state.Broken {
			m.broke = append(m.broke, JointBroke{Joint: r.entity, A: r.synced.A, B: r.synced.B, Reaction: reaction})
			r.inBackend, r.synced.Broken, reaction = false, true, Reaction{}
			if component := m.components.joints.Edit(r.entity); component != nil {
				component.Broken = true
			}
		}
		m.writeReaction(r, reaction)
	}
	slices.SortFunc(m.broke, func(x, y JointBroke) int { return x.Joint.Compare(y.Joint) })
	for _, event := range m.broke {
		m.components.breaks.SendTo(event.Joint, event)
	}
	m.broke = m.broke[:0]
}

func (m *jointMirror) writeReaction(r *jointRecord, reaction Reaction) {
	r.reaction = reaction
	write(m.components.reactions, r.entity, reaction)
}
