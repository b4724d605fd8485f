package physics

import (
	"iter"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/history"
)

// teleport puts the body where its Transform says.
func (m *bodyMirror) teleport(r *bodyRecord) {
	r.Pose = r.synced.pose
	r.changed |= driver.FieldPose
	r.target.cutShort(m.step)
	if !r.synced.implicit {
		m.writeAtRest(r)
	}
	m.markEdited(r)
}

// teleportChildren keeps the kinematic bodies below a teleported one from taking
// their new places for targets, and sweeping aside all that lies between.
func (m *bodyMirror) teleportChildren() {
	for _, e := range m.teleported {
		for r := range m.kinematicsFrom(e) {
			if r.target.state(m.step) == targetQueued {
				m.teleport(r)
			}
		}
	}
	m.teleported = m.teleported[:0]
}

// kinematicsFrom yields the kinematic bodies at and below root that no dynamic body
// in between carries.
func (m *bodyMirror) kinematicsFrom(root ecs.Entity) iter.Seq[*bodyRecord] {
	return func(yield func(*bodyRecord) bool) {
		isDynamic := func(e ecs.Entity) bool { return m.PeekOf(e).is(driver.DynamicBody) }
		for _, e := range m.hierarchy.below(root, isDynamic) {
			if r := m.Of(e); r.is(driver.KinematicBody) && !yield(r) {
				return
			}
		}
	}
}

// is reports whether there is a record, and it is of a valid body of this type.
func (r *bodyRecord) is(t driver.BodyType) bool { return r != nil && r.valid && r.Type == t }

// teleportPreview has the kinematic bodies that the next push will teleport drawn at their
// Transforms already. It changes only their Motion, and undoes that before the push, so the
// simulation owes nothing to the frames that have no step.
type teleportPreview struct {
	*shared
	bodies *bodyMirror
	edits  *feed

	candidates []ecs.Entity // bodies that the next push may teleport
	previewed  []ecs.Entity // bodies that are drawn ahead of it
}

func newTeleportPreview(m *mirror) teleportPreview {
	return teleportPreview{shared: m.shared, bodies: m.bodies, edits: &m.watch.bodyEdits}
}

func (p *teleportPreview) newHistory(depth int) history.Owner {
	return history.Owners{history.List(depth, &p.candidates), history.List(depth, &p.previewed)}
}

func (p *teleportPreview) show() {
	p.edits.scan(&p.candidates, p.findCandidates)
	// They are looked at until the push, since what is below them may change.
	p.candidates = slices.DeleteFunc(inCreationOrder(p.candidates), func(e ecs.Entity) bool { return !p.components.liveBodies.Matches(e) })
	for _, e := range p.candidates {
		switch body := p.components.bodies.Peek(e); {
		case body.Teleport:
			for r := range p.bodies.kinematicsFrom(e) {
				p.preview(r.entity)
			}
		case body.Type != KinematicBody:
			p.preview(e)
		}
	}
}

// findCandidates lists the simulated bodies that ask for a teleport, or to stop being kinematic.
func (p *teleportPreview) findCandidates(batch ecs.Batch) (known int) {
	bodies := p.components.bodies.Reader.Of(batch)
	for i, e := range batch.Entities() {
		if r := p.bodies.peekSimulated(e); r != nil && (bodies[i].Teleport || r.Type == driver.KinematicBody && bodies[i].Type != KinematicBody) {
			p.candidates = append(p.candidates, e)
		}
	}
	return 0
}

// preview has a kinematic body drawn as a dynamic one is, for which any move is a teleport.
func (p *teleportPreview) preview(e ecs.Entity) {
	if p.swapMode(e, transform.MotionChasing, transform.MotionSimulated) {
		p.previewed = append(p.previewed, e)
	}
}

func (p *teleportPreview) end() {
	for _, e := range p.previewed {
		p.swapMode(e, transform.MotionSimulated, transform.MotionChasing)
	}
	p.previewed, p.candidates = p.previewed[:0], p.candidates[:0]
}

func (p *teleportPreview) swapMode(e ecs.Entity, from, to transform.MotionMode) (swapped bool) {
	if motion := p.components.motions.Peek(e); motion == nil || motion.Mode != from {
		return false
	}
	p.components.motions.Edit(e).Mode = to
	return true
}
