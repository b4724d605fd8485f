package level

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
)

// material is [draft.Source.Material]. It builds an entity with the properties in a world of its own.
func material(properties []draft.Property) (physics.Collider, error) {
	tile := draft.Entity{Components: []any{physics.Solid(geom.Shape{})}}
	names := prefixes{classes: map[string]bool{"Collider": true}}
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
	if err := b.build([]draft.Content{{Root: tile}}, func(string) ecs.Entity { return ecs.Entity{} }); err != nil {
		if placed, ok := errors.AsType[*scene.Error](err); ok { // the caller knows the file and the tile
			err = fmt.Errorf("%s: %w", placed.Field, placed.Err)
		}
		return physics.Collider{}, err
	}
	return ecs.Read[physics.Collider](w).MustGet(b.instances[0].root), nil
}
