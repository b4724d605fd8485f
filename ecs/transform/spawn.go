package transform

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Position returns a patch, such as [ecs.World.Instantiate] takes, that moves the
// instance and keeps the prefab's rotation and scale. To replace all three, pass
// a [Transform] instead.
func Position(position geom.Vec2) ecs.Patch {
	return ecs.Override(func(t *Transform) { t.Position = position })
}

// Rotation is like [Position], for the rotation.
func Rotation(angle float64) ecs.Patch {
	return ecs.Override(func(t *Transform) { t.Rotation = angle })
}

// Scale is like [Position], for the scale.
func Scale(scale geom.Vec2) ecs.Patch { return ecs.Override(func(t *Transform) { t.Scale = scale }) }

// SpawnChild spawns an entity under parent, placed by local. Hooks see it with
// its parent. If the parent is dead or of another world, nothing is spawned.
func SpawnChild(w *ecs.World, parent ecs.Entity, local Transform, components ...any) (child ecs.Entity, err error) {
	w.Defer(func() {
		child = w.Spawn(append(slices.Clip(components), local)...)
		if err = w.SetParent(child, parent); err != nil {
			w.Destroy(child)
			child = ecs.Entity{}
		}
	})
	return child, err
}
