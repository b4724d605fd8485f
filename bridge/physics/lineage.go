package physics

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// lineage is what an entity has from its ancestors and itself. It comes from the
// Transforms, and skips every turn that cannot matter, so that it keeps its bits
// while bodies move.
type lineage struct {
	mount
	stretch geom.Affine // what is left of the entity's World once its pose is taken out
}

// mount is how a collider hangs on its body.
type mount struct {
	owner   ecs.Entity  // the nearest with a Body, or zero
	toOwner geom.Affine // from the collider's space to the owner's
}

// lineages remembers the parents met in one push.
type lineages struct {
	dense.Memo[lineage]
	path []ecs.Entity
}

func (b *Bridge) lineageOf(e ecs.Entity) lineage {
	l, above := &b.lineages, lineage{mount: mount{toOwner: geom.Identity()}, stretch: geom.Identity()}
	l.path = l.path[:0]
	for parent := b.world.Parent(e); !parent.IsZero(); parent = b.world.Parent(parent) {
		if found := l.Find(parent); found != nil {
			above = *found
			break
		}
		l.path = append(l.path, parent)
	}
	for i := len(l.path) - 1; i >= 0; i-- {
		above = b.descend(above, l.path[i])
		l.Remember(l.path[i], above)
	}
	return b.descend(above, e)
}

// descend returns the lineage of a child from its parent's.
func (b *Bridge) descend(l lineage, child ecs.Entity) lineage {
	local := b.components.locals.Peek(child)
	switch {
	case b.components.bodies.Has(child):
		l.mount = mount{child, geom.Identity()}
	case local != nil && !l.owner.IsZero():
		l.toOwner = l.toOwner.Mul(local.Affine())
	}
	if local == nil {
		return l
	}
	if local.Rotation != 0 && !outline.KeepsAngles(l.stretch) {
		back := geom.Pose{Rotation: -math.Copysign(1, l.stretch.Det()) * local.Rotation}
		l.stretch = back.Affine().Mul(l.stretch).Mul(geom.Pose{Rotation: local.Rotation}.Affine())
	}
	l.stretch = l.stretch.Mul(transform.Transform{Scale: local.Scale}.Affine())
	return l
}
