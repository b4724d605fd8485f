package physics

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The hierarchy answers what an entity has from its ancestors. It works from the Transforms
// alone, so it needs no propagation, and it keeps no lasting state: it remembers the parents
// that it has climbed only until forget, which must follow any edit of the world.

type hierarchy struct {
	world      *ecs.World
	components *components

	chains dense.Memo[parentChain]
	worlds dense.Memo[transform.World]
	path   []ecs.Entity
	found  []ecs.Entity // lent out by below
}

// parentChain is what an entity has from its ancestors and itself, apart from its pose. It
// skips every turn that cannot matter, so that it keeps its bits while bodies move.
type parentChain struct {
	attachment
	stretch geom.Affine // what is left of the entity's World once its pose is taken out
}

// attachment is how a collider sits on its body.
type attachment struct {
	owner   ecs.Entity  // the nearest with a Body, or zero
	toOwner geom.Affine // from the collider's space to the owner's
}

func (h *hierarchy) forget() {
	h.chains.Forget()
	h.worlds.Forget()
}

func (h *hierarchy) releaseScratch() {
	h.forget()
	h.chains.Shed()
	h.worlds.Shed()
	h.found = nil
}

func (h *hierarchy) chainOf(e ecs.Entity) parentChain {
	return inherit(h, &h.chains, e, parentChain{attachment{toOwner: geom.Identity()}, geom.Identity()}, h.extendChain)
}

// placementOf returns where an entity with a Transform is, as propagation would find it.
func (h *hierarchy) placementOf(e ecs.Entity) placement {
	if h.world.Parent(e).IsZero() {
		return rootPlacement(h.components.locals.Peek(e))
	}
	return nestedPlacement(new(h.worldOf(e)))
}

func (h *hierarchy) worldOf(e ecs.Entity) transform.World {
	return inherit(h, &h.worlds, e, transform.Identity(), h.extendWorld)
}

// inherit extends a value from the root down to e, starting at the nearest ancestor in memo.
func inherit[T any](h *hierarchy, memo *dense.Memo[T], e ecs.Entity, above T, extend func(T, ecs.Entity) T) T {
	h.path = h.path[:0]
	for parent := h.world.Parent(e); !parent.IsZero(); parent = h.world.Parent(parent) {
		if found := memo.Find(parent); found != nil {
			above = *found
			break
		}
		h.path = append(h.path, parent)
	}
	for _, ancestor := range slices.Backward(h.path) {
		above = extend(above, ancestor)
		memo.Remember(ancestor, above)
	}
	return extend(above, e)
}

func (h *hierarchy) extendWorld(above transform.World, child ecs.Entity) transform.World {
	switch local := h.components.locals.Peek(child); {
	case local == nil:
		return above
	case above == transform.Identity():
		return transform.World{Affine: local.Affine(), Rotation: local.Rotation}
	default:
		return above.Child(*local)
	}
}

func (h *hierarchy) extendChain(c parentChain, child ecs.Entity) parentChain {
	local := h.components.locals.Peek(child)
	switch {
	case h.components.bodies.Has(child):
		c.attachment = attachment{child, geom.Identity()}
	case local != nil && !c.owner.IsZero():
		c.toOwner = c.toOwner.Mul(local.Affine())
	}
	if local == nil {
		return c
	}
	if local.Rotation != 0 && !outline.KeepsAngles(c.stretch) {
		back := geom.Pose{Rotation: -math.Copysign(1, c.stretch.Det()) * local.Rotation}
		c.stretch = back.Affine().Mul(c.stretch).Mul(geom.Pose{Rotation: local.Rotation}.Affine())
	}
	c.stretch = c.stretch.Mul(transform.Transform{Scale: local.Scale}.Affine())
	return c
}

// below returns root and its descendants, parents first, down to and including
// those at which stop is true. The slice is valid until the next call.
func (h *hierarchy) below(root ecs.Entity, stop func(ecs.Entity) bool) []ecs.Entity {
	h.found = append(h.found[:0], root)
	for i := 0; i < len(h.found); i++ {
		if e := h.found[i]; i == 0 || !stop(e) {
			for child := range h.world.Children(e) {
				h.found = append(h.found, child)
			}
		}
	}
	return h.found
}

// colliderTree returns the entities whose colliders a Body on root may own, as below does.
func (h *hierarchy) colliderTree(root ecs.Entity) []ecs.Entity {
	return h.below(root, h.components.bodies.Has)
}

// alone returns just e, as below does.
func (h *hierarchy) alone(e ecs.Entity) []ecs.Entity {
	h.found = append(h.found[:0], e)
	return h.found
}
