package level

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Material is for Tandem's own packages; not part of the API. It returns the collider that
// the "Collider.field" properties of a tile describe, and passes over all others.
func Material(_ plumbing.Key, file, label string, properties []draft.Property) (physics.Collider, error) {
	tile := draft.Entity{Label: label, Components: []any{physics.Solid(geom.Shape{})}}
	names := vocabulary{classes: map[string]bool{"Collider": true}}
	for _, p := range properties {
		if owner, _ := names.cut(p.Name, "."); owner != "" {
			tile.Properties = append(tile.Properties, p)
		}
	}
	if len(tile.Properties) == 0 {
		return physics.Solid(geom.Shape{}), nil
	}
	w, registry := ecs.NewWorld(), scene.NewRegistry()
	scene.Register[physics.Collider](registry, "Collider", "")
	Register(registry)
	b := newBuilder(w, registry, draft.NewSource(nil))
	if err := b.build([]draft.Content{{File: file, Root: tile}}, func(string) ecs.Entity { return ecs.Entity{} }); err != nil {
		return physics.Collider{}, err
	}
	return ecs.Read[physics.Collider](w).MustGet(b.instances[0].root), nil
}
