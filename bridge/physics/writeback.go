package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/seam"
)

// WriteBack copies what the step changed into Transform, Motion, [Velocity],
// [Body.Asleep], [Reaction] and [Joint.Broken]. Every change reader hears of that
// but the bridge's own.
func (b pipeline) WriteBack() (seam.Counts, error) {
	// Without a step, targets and contacts must wait for one.
	if err := b.backend.Verify(); err != nil || b.backend.Lost() {
		return seam.Counts{}, err
	}
	b.clock++
	b.moving, b.wasMoving = b.wasMoving[:0], b.moving
	states, joints := b.backend.Results().Bodies, b.backend.Results().Joints
	records := len(states) + len(joints)
	counts := seam.Counts{Visited: records, Sent: records, Bytes: bytesOf(states) + bytesOf(joints)}
	if records+len(b.wasMoving) > 0 {
		b.watch.mute(func() {
			stillMoving := b.writeStates(states)
			b.writeJoints(joints)
			counts.Visited += b.writeNest()
			if stillMoving < len(b.wasMoving) {
				counts.Visited += b.settleMotions()
			}
		})
	}
	b.observers.notify("an OnWriteBack observer", &b.observers.writtenBack)
	return counts, b.observers.takePanic()
}

// freeBodies are the moving roots of a step whose results concern no other entity.
type freeBodies struct {
	entities []ecs.Entity
	states   []*driver.BodyState
}

// writeStates is the path of every awake body in every step. It returns how many
// of those that moved had also moved in the step before.
func (b *Bridge) writeStates(states []driver.BodyState) (stillMoving int) {
	anyNested, entities, free := b.anyNested(), b.free.entities[:0], b.free.states[:0]
	for i := range states {
		state := &states[i]
		r := &b.bodies.Rows[state.ID]
		if state.Asleep != r.Asleep {
			b.showAsleep(r, state.Asleep)
		}
		accelerated, moved := state.Velocity != r.Velocity, state.Pose != r.Pose
		if moved {
			if r.movedAt == b.clock-1 {
				stillMoving++
			}
			r.movedAt, b.moving = b.clock, append(b.moving, state.ID)
		}
		carries := moved && anyNested && b.components.hasChildren.Has(r.entity)
		if accelerated && moved && !carries && r.arrival < b.clock && !r.seen.nested {
			entities, free = append(entities, r.entity), append(free, state)
			continue
		}
		if accelerated {
			b.showVelocity(r, state.Velocity)
		}
		if moved {
			b.writeMove(r, state.Pose, carries)
		}
	}
	b.free = freeBodies{entities, free}
	for batch := range b.world.BatchesOf(entities) {
		lo := slices.Index(entities, batch.Entities()[0]) // 0, unless an observer has destroyed some
		hi := lo + batch.Len()
		b.writeFree(batch, free[lo:hi])
		entities, free = entities[hi:], free[hi:]
	}
	return stillMoving
}

// writeFree is showVelocity and writeMove for bodies that lie side by side.
func (b *Bridge) writeFree(batch ecs.Batch, states []*driver.BodyState) {
	c := &b.components
	locals, motions, velocities := c.locals.Of(batch), c.motions.Of(batch), c.velocities.Of(batch)
	for i, state := range states {
		r := &b.bodies.Rows[state.ID]
		if motions != nil {
			motions[i].From, motions[i].To, motions[i].Mode = r.Pose, state.Pose, r.motionMode()
		}
		if velocities != nil {
			velocities[i], r.seen.velocity = Velocity(state.Velocity), Velocity(state.Velocity)
		}
		locals[i].Position, locals[i].Rotation = state.Pose.Position, state.Pose.Rotation
		r.Pose, r.seen.pose, r.Velocity = state.Pose, state.Pose, state.Velocity
	}
}

// writeMove shows one body's new pose. It carries if there may be bodies below it.
func (b *Bridge) writeMove(r *bodyRecord, pose geom.Pose, carries bool) {
	if motion := b.components.motions.Edit(r.entity); motion != nil {
		motion.From, motion.To, motion.Mode = r.Pose, pose, r.motionMode()
	}
	r.Pose = pose
	switch {
	case r.arrival >= b.clock: // its Transform holds the target
	case r.seen.nested:
		b.noteNestedMove(r)
	default:
		local := b.components.locals.Edit(r.entity)
		local.Position, local.Rotation = pose.Position, pose.Rotation
		r.seen.pose = pose
		if carries {
			b.addToNest(r)
		}
	}
}

// settleMotions stops the interpolation of the bodies that moved in the step
// before but not in this one, and returns how many there were.
func (b *Bridge) settleMotions() (settled int) {
	for _, id := range b.wasMoving {
		if r := &b.bodies.Rows[id]; r.movedAt == b.clock-1 && r.valid {
			b.showAtRest(r)
			settled++
		}
	}
	return settled
}

func (r *bodyRecord) motionMode() transform.MotionMode {
	if r.Type == driver.KinematicBody {
		return transform.MotionChasing
	}
	return transform.MotionSimulated
}

// The show methods write a component, if the entity still has it, and keep the
// record in step so that the write is not taken for an edit.

func (b *Bridge) showVelocity(r *bodyRecord, velocity driver.Velocity) {
	r.Velocity = velocity
	if shown := b.components.velocities.Edit(r.entity); shown != nil {
		shown.Linear, shown.Angular = velocity.Linear, velocity.Angular
		r.seen.velocity = Velocity(velocity)
	}
}

func (b *Bridge) showAsleep(r *bodyRecord, asleep bool) {
	r.Asleep, r.seen.body.Asleep = asleep, asleep
	if shown := b.components.bodies.Peek(r.entity); shown != nil && shown.Asleep != asleep {
		b.components.bodies.Edit(r.entity).Asleep = asleep
	}
}

func (b *Bridge) showMass(r *bodyRecord, mass Mass) {
	r.seen.mass = mass
	if shown := b.components.masses.Peek(r.entity); shown != nil && *shown != mass {
		*b.components.masses.Edit(r.entity) = mass
	}
}

// showAtRest has the body drawn where it is, or with its parent if it is static.
func (b *Bridge) showAtRest(r *bodyRecord) {
	var motion transform.Motion
	if r.Type != driver.StaticBody {
		motion = transform.Motion{From: r.Pose, To: r.Pose, Mode: r.motionMode()}
	}
	b.showMotion(r, motion)
}

func (b *Bridge) showMotion(r *bodyRecord, motion transform.Motion) {
	if shown := b.components.motions.Peek(r.entity); shown != nil && *shown != motion {
		*b.components.motions.Edit(r.entity) = motion
	}
}

// showPose writes the Transform that puts a nested body at pose under a parent's
// space, and returns the World that propagation will make of it.
func (b *Bridge) showPose(r *bodyRecord, pose geom.Pose, above *transform.World) transform.World {
	local := b.components.locals.Edit(r.entity)
	if inParent, ok := above.Local(pose); ok {
		local.Position, local.Rotation = inParent.Position, inParent.Rotation
	}
	placed := above.Child(*local)
	r.seen.placement = nestedPlacement(&placed)
	return placed
}
