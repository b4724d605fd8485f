package render

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// What follows is for the inspector and the sandbox. The key keeps it out of the API.

// ShiftIn is for Tandem's tools. Its result says how far a view sees an entity moved by its [Parallax].
func ShiftIn(_ plumbing.Key, w *ecs.World, view View) func(ecs.Entity) geom.Vec2 {
	m := modifiersOf(w)
	return func(e ecs.Entity) geom.Vec2 { return view.shiftOf(m.parallaxOf(e)) }
}

// DepthIn is for Tandem's tools. Its result is the larger for the entity of an order that [YSort] puts on top.
func DepthIn(_ plumbing.Key, w *ecs.World) func(ecs.Entity) uint32 {
	h := host{world: w, drawn: transform.DrawnOf(w), modifiers: modifiersOf(w)}
	return func(e ecs.Entity) depth {
		if y, sorted := h.sortedY(e); sorted {
			return depthAt(y)
		}
		return 0
	}
}

// PivotOffset is for Tandem's tools. It returns how far a sprite's Pivot and flips move a shape, in the entity's own space.
func PivotOffset(_ plumbing.Key, s *Sprite, shape geom.Shape) geom.Vec2 { return s.pivotOffset(shape) }

// TextureFiles is for Tandem's tools. It yields the paths of the loaded textures that were looked for
// among the operating system's files, found or not. A path may come more than once.
func TextureFiles(_ plumbing.Key, b *Bridge) iter.Seq[string] {
	return func(yield func(string) bool) {
		c := b.host.textures
		for _, t := range c.loaded {
			onDisk := (t.origin == fromFile || t.origin == fromPlaceholder) && t.files.files == nil && c.library.images[t.key] == nil
			if onDisk && !yield(t.spellings[0]) {
				return
			}
		}
	}
}
