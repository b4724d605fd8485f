package physics

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/seam"
)

// stepsUnknown is the steps of a push that is not the frame's own. Kinematic
// targets wait for one that is.
const stepsUnknown = -1

// Push gathers what changed since the last push into a batch for Apply.
//
// Steps is how many steps the frame still has, the coming one included: a
// kinematic body takes that many to reach a target that this push finds. With 0,
// for a paused frame, it jumps there. Where code runs between the steps, and its
// targets should each take one, push and apply once with the frame's steps before
// that code first runs, and with 1 before each step.
func (b pipeline) Push(steps int) seam.Counts {
	b.settleLoans()
	return b.push(max(steps, 0))
}

// flush brings the backend up to date in the middle of a frame.
func (b *Bridge) flush() error {
	transform.PropagatorOf(b.world).Run()
	b.push(stepsUnknown)
	_, err := b.apply()
	return err
}

// push works on entities in creation order, so that neither the batch nor any id
// depends on archetypes or on the sync mode. Reconciling an entity that has not
// changed does nothing, so suspecting too many is harmless.
func (b *Bridge) push(steps int) seam.Counts {
	if b.batch.Len() > 0 {
		panic("physics: Push was called again before Apply; call Apply after every Push")
	}
	b.paused = steps == 0
	// The last Apply was the last call that could mention a retired id.
	b.bodies.Recycle()
	b.colliders.Recycle()
	b.shapes.Recycle()
	b.joints.Recycle()
	if b.paused {
		b.dropForces()
	}
	b.endPreviews()

	b.lineages.Forget()
	visited := b.findSuspects()
	b.watch.mute(func() {
		b.reconcileSettings()
		// An entity is older than any that reuses its index, so it leaves first.
		b.suspects = inCreationOrder(b.suspects)
		b.reserveForBulk()
		for _, e := range b.suspects {
			b.checkPlaced(e)
			b.reconcileBody(e) // may add the body's colliders to the suspects
		}
		b.teleportPassengers()
		b.sendTargets(steps)
		b.finishBodies()
	})
	counts := b.batchCounts()
	counts.Visited = visited
	return counts
}

// finishBodies settles the suspects' colliders, which need to know whether their
// bodies are valid, and then the bodies, which need to know what those weigh.
// The joints come last, when it is known which bodies the backend will hold.
func (b *Bridge) finishBodies() {
	for _, e := range inCreationOrder(b.suspects) {
		b.reconcileCollider(e)
		b.suspectJoints(e)
	}
	b.suspects = b.suspects[:0]

	b.sortBodies(b.touched)
	for _, id := range b.touched {
		b.commitBody(&b.bodies.Rows[id])
		b.suspectJoints(b.bodies.Rows[id].entity)
	}
	b.touched = b.touched[:0]
	b.finishJoints()
}

func inCreationOrder(entities []ecs.Entity) []ecs.Entity {
	slices.SortFunc(entities, ecs.Entity.Compare)
	return slices.Compact(entities)
}

func (b *Bridge) sortBodies(ids []driver.BodyID) {
	rows := b.bodies.Rows
	slices.SortFunc(ids, func(x, y driver.BodyID) int { return rows[x].entity.Compare(rows[y].entity) })
}
