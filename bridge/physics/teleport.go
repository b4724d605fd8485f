package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
)

// noteTeleport is told of each edit of a simulated body. A static body is left out
// unless it asks, since it may be the anchor by which a game steers its platforms.
func (b *Bridge) noteTeleport(r *bodyRecord, before *bodyInput) {
	if r.seen.pose != before.pose && (r.seen.body.Teleport || r.Type == driver.Dynamic) && b.components.hasChildren.Has(r.entity) {
		b.teleported = append(b.teleported, r.entity)
	}
}

// teleportPassengers keeps the kinematic bodies below a teleported one from taking
// their new places for targets, and sweeping aside all that lies between.
func (b *Bridge) teleportPassengers() {
	for _, e := range b.teleported {
		for r := range b.kinematicsFrom(e) {
			if r.aiming {
				b.jump(r)
			}
		}
	}
	b.teleported = b.teleported[:0]
}

// kinematicsFrom yields the kinematic bodies at and below root that no dynamic body
// in between carries.
func (b *Bridge) kinematicsFrom(root ecs.Entity) iter.Seq[*bodyRecord] {
	return func(yield func(*bodyRecord) bool) {
		for _, e := range b.below(root, b.isDynamic) {
			if r := b.bodies.of(e); r != nil && r.valid && r.Type == driver.Kinematic && !yield(r) {
				return
			}
		}
	}
}

func (b *Bridge) isDynamic(e ecs.Entity) bool {
	r := b.bodies.of(e)
	return r != nil && r.valid && r.Type == driver.Dynamic
}
