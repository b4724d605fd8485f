package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// childBodies writes back the bodies in the hierarchies that a step has moved. It gives each
// the World that the next propagation will, to the bit, which is how a push tells that
// propagation from an edit. It keeps nothing from step to step.
type childBodies struct {
	*shared
	bodies *bodyMirror
	all    *ecs.Query // the bodies that have a parent

	entries []childEntry
	indices dense.Memo[int]             // of the entries
	spaces  dense.Memo[transform.World] // of the ancestors without a body
}

type childEntry struct {
	record *bodyRecord
	placed bool
	space  transform.World
}

func (c *childBodies) exist() bool {
	for range c.all.Batches() {
		return true
	}
	return false
}

// add takes a body that has moved, or whose ancestor has.
func (c *childBodies) add(r *bodyRecord) {
	if c.indices.Find(r.entity) == nil {
		c.indices.Remember(r.entity, len(c.entries))
		c.entries = append(c.entries, childEntry{record: r})
	}
}

// addMovedChild takes a body with a parent that the step has moved.
func (c *childBodies) addMovedChild(r *bodyRecord) {
	if r.Type == driver.KinematicBody {
		// It moved in the space that its parent had before the step. The next push
		// finds how far the parent has taken it since.
		above, worlds := transform.Identity(), c.components.worlds
		if placed := worlds.Peek(worlds.InParents(c.world.Parent(r.entity))); placed != nil {
			above = *placed
		}
		c.bodies.writeChildPose(r, &above)
	}
	c.add(r)
}

// write writes the Transforms of the dynamic bodies that have moved relative to their
// parents, be it only the parent that moved. It returns how many bodies it visited that
// the step did not report.
func (c *childBodies) write() int {
	reported := len(c.entries)
	simulated := func(e ecs.Entity) bool { return c.bodies.peekSimulated(e) != nil }
	for next := 0; next < len(c.entries); { // they grow meanwhile
		top := c.entries[next].record.entity
		next++
		for _, e := range c.hierarchy.below(top, simulated)[1:] {
			if r := c.bodies.simulated(e); r != nil {
				r.target.carriedAt = c.step
				c.add(r)
				if r.Type != driver.DynamicBody {
					c.carried = append(c.carried, e)
				}
			}
		}
	}
	for i := range c.entries {
		c.place(&c.entries[i])
	}
	unreported := len(c.entries) - reported
	clear(c.entries)
	c.entries = c.entries[:0]
	c.indices.Forget()
	c.spaces.Forget()
	return unreported
}

// place settles an entry, after those above it, and returns its space.
func (c *childBodies) place(entry *childEntry) transform.World {
	if entry.placed {
		return entry.space
	}
	r := entry.record
	above := c.spaceOf(c.world.Parent(r.entity))
	free := r.Type == driver.DynamicBody && r.synced.nested
	rewrite := free && r.movedAt == c.step
	if !rewrite {
		entry.space = above.Child(*c.components.locals.Peek(r.entity))
		rewrite = free && nestedPlacement(&entry.space) != r.synced.placement
	}
	if rewrite {
		entry.space = c.bodies.writeChildPose(r, &above)
	}
	entry.placed = true
	return entry.space
}

// spaceOf returns the space of e's children after the step.
func (c *childBodies) spaceOf(e ecs.Entity) transform.World {
	if e.IsZero() {
		return transform.Identity()
	}
	if index := c.indices.Find(e); index != nil {
		return c.place(&c.entries[*index])
	}
	if c.bodies.peekSimulated(e) != nil {
		return *c.components.worlds.Peek(e) // nothing at or above it has moved
	}
	if known := c.spaces.Find(e); known != nil {
		return *known
	}
	space := c.spaceOf(c.world.Parent(e))
	if local := c.components.locals.Peek(e); local != nil {
		space = space.Child(*local)
	}
	c.spaces.Remember(e, space)
	return space
}
