package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// teleportState holds what a teleport means for the kinematic bodies at and below it.
type teleportState struct {
	leaving   []ecs.Entity // bodies that the next push may teleport
	previewed []ecs.Entity // bodies that are drawn ahead of it
	carriers  []ecs.Entity // bodies with children that the push in hand has teleported
}

// ShowTeleports has the kinematic bodies that the next push will teleport drawn at
// their Transforms already. Call it before the propagation that precedes drawing. It
// sends nothing to the backend, so the simulation owes nothing to the frame rate.
func (b pipeline) ShowTeleports() {
	if b.watch.full {
		for batch := range b.watch.bodies.all.Batches() {
			b.findLeaving(batch)
		}
	} else {
		for change, batch := range b.watch.bodyEdits.Drain() {
			if change != ecs.Removed {
				b.findLeaving(batch)
			}
		}
	}
	// They are looked at until the push, since what is below them may change.
	b.teleports.leaving = inCreationOrder(b.teleports.leaving)
	for _, e := range b.teleports.leaving {
		switch body := b.components.bodies.Peek(e); {
		case !b.watch.bodies.all.Matches(e):
		case body.Teleport:
			for r := range b.kinematicsFrom(e) {
				b.preview(r.entity)
			}
		case body.Type != KinematicBody:
			b.preview(e)
		}
	}
}

// findLeaving lists the simulated bodies that ask for a teleport, or to stop being kinematic.
func (b *Bridge) findLeaving(batch ecs.Batch) {
	bodies := b.components.bodies.Reader.Of(batch)
	for i, e := range batch.Entities() {
		if r := b.simulated(e); r != nil && (bodies[i].Teleport || r.Type == driver.KinematicBody && bodies[i].Type != KinematicBody) {
			b.teleports.leaving = append(b.teleports.leaving, e)
		}
	}
}

// preview has a kinematic body drawn as a dynamic one is, for which any move is a teleport.
func (b *Bridge) preview(e ecs.Entity) {
	if b.swapMotionMode(e, transform.MotionChasing, transform.MotionSimulated) {
		b.teleports.previewed = append(b.teleports.previewed, e)
	}
}

// endPreviews lets a push start from what it would have found without them.
func (b *Bridge) endPreviews() {
	for _, e := range b.teleports.previewed {
		b.swapMotionMode(e, transform.MotionSimulated, transform.MotionChasing)
	}
	b.teleports.previewed, b.teleports.leaving = b.teleports.previewed[:0], b.teleports.leaving[:0]
}

func (b *Bridge) swapMotionMode(e ecs.Entity, from, to transform.MotionMode) (swapped bool) {
	if shown := b.components.motions.Peek(e); shown == nil || shown.Mode != from {
		return false
	}
	b.components.motions.Edit(e).Mode = to
	return true
}

// noteTeleport is told of each edit of a simulated body. A static body is left out
// unless it asks, since it may be the anchor by which a game steers its platforms.
func (b *Bridge) noteTeleport(r *bodyRecord, before *bodyInput) {
	if r.seen.pose != before.pose && (r.seen.body.Teleport || r.Type == driver.DynamicBody) && b.components.hasChildren.Has(r.entity) {
		b.teleports.carriers = append(b.teleports.carriers, r.entity)
	}
}

// teleportPassengers keeps the kinematic bodies below a teleported one from taking
// their new places for targets, and sweeping aside all that lies between.
func (b *Bridge) teleportPassengers() {
	for _, e := range b.teleports.carriers {
		for r := range b.kinematicsFrom(e) {
			if r.aiming {
				b.jump(r)
			}
		}
	}
	b.teleports.carriers = b.teleports.carriers[:0]
}

// kinematicsFrom yields the kinematic bodies at and below root that no dynamic body
// in between carries.
func (b *Bridge) kinematicsFrom(root ecs.Entity) iter.Seq[*bodyRecord] {
	return func(yield func(*bodyRecord) bool) {
		for _, e := range b.below(root, b.isDynamic) {
			if r := b.bodies.Of(e); r != nil && r.valid && r.Type == driver.KinematicBody && !yield(r) {
				return
			}
		}
	}
}

func (b *Bridge) isDynamic(e ecs.Entity) bool {
	r := b.bodies.Of(e)
	return r != nil && r.valid && r.Type == driver.DynamicBody
}
