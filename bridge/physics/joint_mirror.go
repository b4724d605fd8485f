package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// jointMirror has a record for every active, enabled Joint, acting or not.
type jointMirror struct {
	dense.Table[driver.JointID, jointRecord]
	links    dense.Adjacency[driver.JointID]
	suspects []ecs.Entity
	broke    []JointBroke // in the step in hand

	opened openedGap
	poses  []geom.Pose // scratch, by body id
}

type jointRecord struct {
	entity       ecs.Entity
	seen         Joint
	driver.Joint // as the backend has it, once the batch is applied
	reaction     Reaction

	held  bool // in the backend
	aside bool // it made the backend fail, and has not been edited since
	fault fault
}

// findSuspectJoints lists the joints that differ from the mirror, and returns how
// many rows it looked at.
func (b *Bridge) findSuspectJoints() (visited int) {
	t, m, known := &b.watch, &b.joints, 0
	if t.full {
		for batch := range t.joints.Batches() {
			visited += batch.Len()
			known += b.scanJoints(batch)
		}
	} else {
		for change, batch := range t.jointChanges.Drain() {
			visited += batch.Len()
			if change == ecs.Removed {
				m.suspects = append(m.suspects, batch.Entities()...)
			} else {
				known += b.scanJoints(batch)
			}
		}
	}
	if (t.full || t.unswept) && known != m.Len() {
		for i := range m.Rows {
			if r := &m.Rows[i]; m.Of(r.entity) == r && !t.joints.Matches(r.entity) {
				m.suspects = append(m.suspects, r.entity)
			}
		}
	}
	return visited
}

func (b *Bridge) scanJoints(batch ecs.Batch) (known int) {
	m, joints, reactions := &b.joints, b.components.joints.Reader.Of(batch), b.components.reactions.Reader.Of(batch)
	for i, e := range batch.Entities() {
		r := m.Of(e)
		if r != nil {
			known++
		}
		if r == nil || r.seen != joints[i] || r.reaction != reactions[i] {
			m.suspects = append(m.suspects, e)
		}
	}
	return known
}

// suspectJoints lists the joints that a change of e's body or collider may affect.
func (b *Bridge) suspectJoints(e ecs.Entity) {
	m := &b.joints
	for id := range m.links.Of(e) {
		m.suspects = append(m.suspects, m.Rows[id].entity)
	}
}

// finishJoints settles the suspects. Their bodies must have been committed.
func (b *Bridge) finishJoints() {
	for _, e := range inCreationOrder(b.joints.suspects) {
		b.reconcileJoint(e)
	}
	b.joints.suspects = b.joints.suspects[:0]
}

// reconcileJoint brings e's joint record in line with the world.
func (b *Bridge) reconcileJoint(e ecs.Entity) {
	m := &b.joints
	r := m.Of(e)
	if !b.watch.joints.Matches(e) {
		if r != nil {
			b.destroyJoint(r)
			m.links.Clear(r.ID)
			m.Remove(e)
		}
		return
	}
	shown := *b.components.joints.Peek(e)
	j, isNew := shown, r == nil
	if isNew {
		var id driver.JointID
		id, r = m.Insert(e)
		*r = jointRecord{entity: e, seen: j, Joint: driver.Joint{ID: id}, reaction: *b.components.reactions.Peek(e)}
	}
	before := r.seen
	r.aside = r.aside && j == before
	forgot := j.Rest == before.Rest && (j.Type != before.Type || j.first() != before.first() || j.B != before.B)
	if forgot {
		j.Rest = Rest{}
	}

	c := b.check(e, r.fault)
	if !j.Broken {
		c.jointEnds(&j, &before, isNew)
		c.jointFields(&j)
	}
	record, acts := b.attach(r, &j, &c)
	r.seen, r.fault = j, c.found
	if forgot || acts && j != shown {
		*b.components.joints.Edit(e) = j
	}
	if acts {
		b.sendJoint(r, &record)
	} else {
		b.destroyJoint(r)
	}
}

// attach finds the joint's bodies. If it can act on them, it completes j and returns
// what the backend should hold.
func (b *Bridge) attach(r *jointRecord, j *Joint, c *check) (record driver.Joint, acts bool) {
	var depends [dense.Slots]ecs.Entity
	var ends [2]end
	for i, e := range [...]ecs.Entity{j.first(), j.B} {
		ends[i] = b.endOf(ecs.Entity{})
		if b.world.Alive(e) {
			depends[i], ends[i] = e, b.endOf(e)
		}
		if body := ends[i].body; body != nil && body.entity != e {
			depends[2+i] = body.entity
		}
	}
	b.joints.links.Set(r.ID, depends)

	toWorld := j.first().IsZero() && !j.Rest.Paired
	if j.Broken || r.aside || !c.passed() || ends[1].body == nil || ends[0].body == nil && !toWorld {
		return record, false
	}
	measured := *j
	measured.measure(&ends[0], &ends[1])
	record = measured.translate(&ends[0], &ends[1])
	record.ID = r.ID
	if c.jointRecord(&measured, &record); c.passed() {
		*j = measured
	}
	return record, c.passed()
}

func (b *Bridge) sendJoint(r *jointRecord, to *driver.Joint) {
	if r.held && (to.Kind != r.Kind || to.A != r.A || to.B != r.B) {
		b.destroyJoint(r)
	}
	b.showReaction(r, r.reaction)
	b.noteGap(r, to)
	switch {
	case !r.held:
		b.batch.CreateJoints = append(b.batch.CreateJoints, *to)
	case *to != r.Joint:
		b.batch.EditJoints = append(b.batch.EditJoints, *to)
	default:
		return
	}
	r.Joint, r.held = *to, true
	b.stirEnds(r)
}

func (b *Bridge) destroyJoint(r *jointRecord) {
	b.showReaction(r, Reaction{})
	if r.held {
		r.held = false
		b.batch.DestroyJoints = append(b.batch.DestroyJoints, r.ID)
		b.stirEnds(r)
	}
}

func (b *Bridge) stirEnds(r *jointRecord) {
	b.bodies.Rows[r.A].stirredAt = b.clock // row 0, the world's, is spare
	b.bodies.Rows[r.B].stirredAt = b.clock
}
