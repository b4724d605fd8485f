package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// nestEntry is a body in a hierarchy that the step has disturbed. Its space is the
// World that the next propagation will give it, to the bit, which is how a push
// tells that propagation from an edit.
type nestEntry struct {
	id     driver.BodyID
	placed bool
	space  transform.World
}

func (b *Bridge) anyNested() bool {
	for range b.watch.bodies.nested.Batches() {
		return true
	}
	return false
}

func (b *Bridge) addToNest(r *bodyRecord) {
	if r.nestedAt != b.clock {
		r.nestedAt, r.nestIndex = b.clock, len(b.nest)
		b.nest = append(b.nest, nestEntry{id: r.ID})
	}
}

// noteNestedMove handles a body with a parent that the step has moved.
func (b *Bridge) noteNestedMove(r *bodyRecord) {
	if r.Type == driver.KinematicBody {
		// It moved in the space that its parent had before the step. The next push
		// finds how far the parent has taken it since.
		above, worlds := transform.Identity(), b.components.worlds
		if placed := worlds.Peek(worlds.InParents(b.world.Parent(r.entity))); placed != nil {
			above = *placed
		}
		b.showPose(r, r.Pose, &above)
	}
	b.addToNest(r)
}

// writeNest writes the Transforms of the dynamic bodies that have moved relative to
// their parents, be it only the parent that moved. It returns how many bodies it
// visited that the step did not report.
func (b *Bridge) writeNest() int {
	reported := len(b.nest)
	simulated := func(e ecs.Entity) bool { return b.simulated(e) != nil }
	for next := 0; next < len(b.nest); { // the nest grows meanwhile
		top := b.bodies.Rows[b.nest[next].id].entity
		next++
		for _, e := range b.below(top, simulated)[1:] {
			if r := b.simulated(e); r != nil {
				r.carriedAt = b.clock
				b.addToNest(r)
			}
		}
	}
	for i := range b.nest {
		b.place(&b.nest[i])
	}
	carried := len(b.nest) - reported
	b.nest = b.nest[:0]
	b.spaces.Forget()
	return carried
}

// simulated returns e's body if the backend holds it, or else nil.
func (b *Bridge) simulated(e ecs.Entity) *bodyRecord {
	if r := b.bodies.Of(e); r != nil && r.held {
		return r
	}
	return nil
}

// place settles an entry, after those above it, and returns its space.
func (b *Bridge) place(entry *nestEntry) transform.World {
	if entry.placed {
		return entry.space
	}
	r := &b.bodies.Rows[entry.id]
	above := b.spaceOf(b.world.Parent(r.entity))
	free := r.Type == driver.DynamicBody && r.seen.nested
	rewrite := free && r.movedAt == b.clock
	if !rewrite {
		entry.space = above.Child(*b.components.locals.Peek(r.entity))
		rewrite = free && nestedPlacement(&entry.space) != r.seen.placement
	}
	if rewrite {
		entry.space = b.showPose(r, r.Pose, &above)
	}
	entry.placed = true
	return entry.space
}

// spaceOf returns the space of e's children after the step.
func (b *Bridge) spaceOf(e ecs.Entity) transform.World {
	if e.IsZero() {
		return transform.Identity()
	}
	if r := b.simulated(e); r != nil {
		if r.nestedAt == b.clock {
			return b.place(&b.nest[r.nestIndex])
		}
		return *b.components.worlds.Peek(e) // nothing at or above it has moved
	}
	if known := b.spaces.Find(e); known != nil {
		return *known
	}
	space := b.spaceOf(b.world.Parent(e))
	if local := b.components.locals.Peek(e); local != nil {
		space = space.Child(*local)
	}
	b.spaces.Remember(e, space)
	return space
}
