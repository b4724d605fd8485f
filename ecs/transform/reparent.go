package transform

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ErrFlat is why [Reparent] refuses a parent whose scale is zero along some axis.
var ErrFlat = errors.New("the parent's scale is zero or not finite, so no local transform keeps the pose")

// Resolve computes e's World from the Transforms at and above it as they are
// now, for code that cannot wait for the next propagation. It takes time in
// proportion to e's depth.
func Resolve(w *ecs.World, e ecs.Entity) World {
	locals := ecs.Read[Transform](w)
	var shallow [16]*Transform
	path := shallow[:0]
	for ; !e.IsZero(); e = w.Parent(e) {
		if local := locals.Peek(e); local != nil {
			path = append(path, local)
		}
	}
	placed := Identity()
	for i := len(path) - 1; i >= 0; i-- {
		placed = placed.Child(*path[i])
	}
	return placed
}

// Reparent is [ecs.World.SetParent] that rewrites the child's Transform so that
// it stays where it is in the world. Position and rotation are always kept. So is
// scale, unless keeping it would take a shear, which a Transform cannot hold.
// The zero Entity as parent detaches. On an error nothing changes.
func Reparent(w *ecs.World, child, parent ecs.Entity) error {
	placed, above := Resolve(w, child), Resolve(w, parent)
	pose, ok := above.Local(placed.Pose())
	if !ok {
		return fmt.Errorf("cannot put %s under %s: %w", w.Describe(child), w.Describe(parent), ErrFlat)
	}
	local := Transform{Position: pose.Position, Rotation: pose.Rotation}
	unit := above.Child(local)
	local.Scale = geom.V(stretch(unit.X, placed.X), stretch(unit.Y, placed.Y))

	var err error
	w.Defer(func() { // hooks see the new parent and the new Transform together
		if err = w.SetParent(child, parent); err == nil {
			ecs.Component[Transform](w).Set(child, local)
		}
	})
	return err
}

// stretch returns the factor that makes axis as long as wanted, negative if they point apart.
func stretch(axis, wanted geom.Vec2) float64 {
	factor := wanted.Len() / axis.Len()
	if axis.Dot(wanted) < 0 {
		return -factor
	}
	return factor
}
