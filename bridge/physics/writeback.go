package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/internal/storage"
)

// Write-back copies what a step changed into Transform, Motion, Velocity, Body.Asleep,
// Reaction and Joint.Broken. Every change reader hears of that but the bridge's own. It
// costs what the step reported, and what is below the bodies that moved. All that lasts is
// which bodies moved, so that the next step can stop the interpolation of those that rest.

type writeBack struct {
	*shared
	bodies   *bodyMirror
	joints   *jointMirror
	watch    *watch
	children childBodies
	moved    []driver.BodyID // in the last step

	// Scratch.
	movedBefore []driver.BodyID
	// The moving roots whose results concern no other entity.
	roots      []ecs.Entity
	rootStates []*driver.BodyState
}

func newWriteBack(m *mirror) writeBack {
	nested := placedWith[Body](m.world)
	ecs.With[ecs.HasParent](nested)
	return writeBack{
		shared: m.shared, bodies: m.bodies, joints: m.joints, watch: m.watch,
		children: childBodies{shared: m.shared, bodies: m.bodies, all: nested},
	}
}

func (w *writeBack) newHistory(depth int) history.Owner { return history.List(depth, &w.moved) }

func (w *writeBack) releaseScratch() {
	storage.Shed(&w.moved)
	w.movedBefore, w.roots, w.rootStates = nil, nil, nil
}

func (w *writeBack) run(results *driver.Results) seam.Counts {
	w.moved, w.movedBefore = w.movedBefore[:0], w.moved
	states, joints := results.Bodies, results.Joints
	records := len(states) + len(joints)
	counts := seam.Counts{Visited: records, Sent: records, Bytes: bytesOf(states) + bytesOf(joints)}
	if records+len(w.movedBefore) > 0 {
		w.watch.mute(func() {
			stillMoving := w.writeStates(states)
			w.joints.writeResults(joints)
			counts.Visited += w.children.write()
			if stillMoving < len(w.movedBefore) {
				counts.Visited += w.settleMotions()
			}
		})
	}
	return counts
}

// writeStates is the path of every awake body in every step. It returns how many
// of those that moved had also moved in the step before.
func (w *writeBack) writeStates(states []driver.BodyState) (stillMoving int) {
	rows, step, anyChildren := &w.bodies.Pool, w.step, w.children.exist()
	roots, rootStates, coasting := w.roots[:0], w.rootStates[:0], false
	for i := range states {
		state := &states[i]
		r := rows.At(state.ID)
		if state.Asleep != r.Asleep {
			w.bodies.writeAsleep(r, state.Asleep)
		}
		accelerated, moved := state.Velocity != r.Velocity, state.Pose != r.Pose
		if moved {
			if r.movedAt == step-1 {
				stillMoving++
			}
			r.movedAt, w.moved = step, append(w.moved, state.ID)
		}
		isParent := moved && anyChildren && w.components.hasChildren.Has(r.entity)
		driven := r.Type == driver.KinematicBody && r.target.drives(step)
		// A body that coasts goes with the others if it is dynamic, but its Velocity is not marked.
		if moved && !isParent && !driven && !r.synced.nested && (accelerated || r.Type == driver.DynamicBody) {
			coasting = coasting || !accelerated
			roots, rootStates = append(roots, r.entity), append(rootStates, state)
			continue
		}
		if accelerated {
			w.bodies.writeVelocity(r, state.Velocity)
		}
		if driven {
			w.bodies.writeTargetVelocity(r, Velocity(state.Velocity))
		} else if r.Type == driver.KinematicBody {
			w.bodies.releaseTarget(r)
		}
		if moved {
			w.writeMove(r, state.Pose, driven, isParent)
		}
	}
	w.roots, w.rootStates = roots, rootStates
	for batch := range w.world.BatchesOf(roots) {
		lo := slices.Index(roots, batch.Entities()[0]) // 0, unless an observer has destroyed some
		hi := lo + batch.Len()
		w.writeRoots(batch, rootStates[lo:hi], coasting)
		roots, rootStates = roots[hi:], rootStates[hi:]
	}
	return stillMoving
}

// writeRoots is writeVelocity and writeMove for bodies that lie side by side. Coasting says that some may have kept their velocity.
func (w *writeBack) writeRoots(batch ecs.Batch, states []*driver.BodyState, coasting bool) {
	c, rows := &w.components, &w.bodies.Pool
	locals, motions, velocities := c.locals.Of(batch), c.motions.Of(batch), c.velocities.Reader.Of(batch)
	if !coasting {
		velocities = c.velocities.Of(batch)
	}
	for i, state := range states {
		r := rows.Peek(state.ID) // writeStates has marked it
		if motions != nil {
			motions[i].From, motions[i].To, motions[i].Mode = r.Pose, state.Pose, r.motionMode()
		}
		if velocities != nil && state.Velocity != r.Velocity {
			if coasting {
				c.velocities.At(batch, i) // marks the row
			}
			velocities[i], r.synced.velocity = Velocity(state.Velocity), Velocity(state.Velocity)
		}
		locals[i].Position, locals[i].Rotation = state.Pose.Position, state.Pose.Rotation
		r.Pose, r.synced.pose, r.Velocity = state.Pose, state.Pose, state.Velocity
	}
}

// writeMove writes one body's new pose. IsParent says that there may be bodies below it.
func (w *writeBack) writeMove(r *bodyRecord, pose geom.Pose, driven, isParent bool) {
	if motion := w.components.motions.Edit(r.entity); motion != nil {
		motion.From, motion.To, motion.Mode = r.Pose, pose, r.motionMode()
	}
	r.Pose = pose
	switch {
	case driven: // its Transform holds the target
	case r.synced.nested:
		w.children.addMovedChild(r)
	default:
		local := w.components.locals.Edit(r.entity)
		local.Position, local.Rotation = pose.Position, pose.Rotation
		r.synced.pose = pose
		if isParent {
			w.children.add(r)
		}
	}
}

// settleMotions stops the interpolation of the bodies that moved in the step
// before but not in this one, and returns how many there were.
func (w *writeBack) settleMotions() (settled int) {
	for _, id := range w.movedBefore {
		if r := w.bodies.At(id); r.movedAt == w.step-1 && r.valid {
			w.bodies.writeAtRest(r)
			settled++
		}
	}
	return settled
}
