package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// aim makes where the world shows a kinematic body its target.
func (b *Bridge) aim(r *bodyRecord) {
	if !r.aiming {
		r.aiming, b.aiming = true, append(b.aiming, r.entity)
	}
}

// underway reports whether the body's Transform holds a target that it has yet to reach.
func (b *Bridge) underway(r *bodyRecord) bool { return r.aiming || r.arrival > b.clock }

func (b *Bridge) sendTargets(steps int) {
	if steps == stepsUnknown {
		return
	}
	for _, e := range inCreationOrder(b.aiming) {
		switch r := b.bodies.Of(e); {
		case r == nil || !r.aiming:
		case steps == 0:
			b.jump(r)
		default:
			r.aiming, r.arrival = false, b.clock+uint64(steps)
			if r.carriedAt == b.clock { // the target is one step's move of an ancestor
				r.arrival = b.clock + 1
			}
			b.batch.Targets = append(b.batch.Targets, b.targetOf(r))
		}
	}
	b.aiming = b.aiming[:0]
}

func (b *Bridge) targetOf(r *bodyRecord) driver.Target {
	return driver.Target{Body: r.ID, Steps: uint32(r.arrival - b.clock), Pose: r.seen.pose}
}

// Driven reports whether e's body has its velocity from a target.
func (b pipeline) Driven(e ecs.Entity) bool {
	r := b.simulated(e)
	return r != nil && b.driven(r)
}

// driven reports whether the body has its velocity from a target.
func (b *Bridge) driven(r *bodyRecord) bool {
	if r.arrival < b.clock {
		return false
	}
	velocity, _ := b.components.velocities.Get(r.entity)
	return driver.Velocity(velocity) == r.Velocity
}

// halt takes back the velocity that a target gave the body. Only the backend that
// had the target knows to stop, so under any other the body would drift for ever.
func (b *Bridge) halt(r *bodyRecord) {
	if b.driven(r) {
		b.showVelocity(r, driver.Velocity{})
	}
}

func (b *Bridge) haltAll() {
	for i := range b.bodies.Rows {
		if r := &b.bodies.Rows[i]; r.valid && b.world.Alive(r.entity) {
			b.halt(r)
		}
	}
}
