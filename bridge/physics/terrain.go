package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Terrain is a collider with more parts than a solver could hold, such as a tile map or a height
// field. Queries ask it for the parts where they look. The backend gets only those near dynamic
// bodies, merged into outlines on which nothing catches.
//
// A Terrain is a pointer to something that never changes: an edit makes a new one. Any number
// of goroutines may call it at once. All is in the space of its entity.
type Terrain interface {
	// Layout must be quick.
	Layout() TerrainLayout
	// Parts yields every part that may meet a region, until yield returns false. Any two
	// come in the same order whatever the region.
	Parts(region geom.Rect, yield func(Part) bool)
	// Diff yields regions that hold every part in which this terrain differs from
	// another that the entity had.
	Diff(old Terrain, yield func(geom.Rect))
}

// SweptTerrain is a [Terrain] that can follow a ray or a cast by itself, as a grid can. That
// makes the first hit much quicker to find than by asking for one region after another.
type SweptTerrain interface {
	Terrain
	// PartsAlong yields every part that a box may meet as it slides by sweep, best the nearest
	// first. Yield returns the share of the sweep that still matters, or less than 0 to stop.
	PartsAlong(box geom.Rect, sweep geom.Vec2, yield func(Part) (reach float64))
}

// TerrainLayout describes a [Terrain] as a whole.
type TerrainLayout struct {
	// Bounds holds all the parts.
	Bounds geom.Rect
	// Spacing is about the distance from one part to the next, and above 0.
	Spacing float64
	// Samples has a part of each kind, at its largest size, for the bridge to check and measure.
	// It does so again whenever this is another slice.
	Samples []Part
}

// Part is one shape of a [Terrain].
type Part struct {
	Kind *PartKind
	// At places the kind's shape, and its one-way side.
	At geom.Affine
	// ID is the terrain's own name for the part, which [Queries.PartAt] returns.
	ID uint64
}

// PartKind is what many parts share.
type PartKind struct {
	// Name stands for "Collider" in errors.
	Name string
	// Collider gives all but the density.
	Collider Collider
}

// DeclareTerrain makes each entity with the component T enabled a collider. Call it from T's
// Declare. The entity can have no [Collider] besides, and its body cannot be dynamic.
//
// Of returns the component's terrain, or nil if it has no parts. It gets what it last returned
// for the entity, or nil, and must return that again, quickly, unless the component has changed.
func DeclareTerrain[T any](t *ecs.Type, of func(component *T, last Terrain) Terrain) {
	w := t.World()
	t.Require(ecs.TypeOf[transform.Transform](w))
	t.Derive(ecs.TypeOf[terrainCache](w))
	components := ecs.Read[T](w)
	declared := ecs.WriteResource[terrainTypes](w)
	declared.all = append(declared.all, terrainType{
		source: func() source { return source{placedWith[T](w), []ecs.Watchable{components}} },
		of: func(e ecs.Entity, last Terrain) Terrain {
			if !components.Enabled(e) {
				return nil
			}
			return of(components.Peek(e), last)
		},
	})
}

// terrainTypes is the resource that lists the components which give terrain.
type terrainTypes struct {
	ecs.Wiring
	all []terrainType
}

type terrainType struct {
	source func() source
	of     func(e ecs.Entity, last Terrain) Terrain
}

// terrainCache is the component that comes with each of those.
type terrainCache struct {
	last Terrain `ecs:"shared"`
}

// terrainOf returns the terrain that e's components give it now, or nil. It is for serial code.
func (s *shared) terrainOf(e ecs.Entity) (terrain Terrain) {
	cache := s.components.terrains.Peek(e)
	if cache == nil || !s.placed(e) {
		return nil
	}
	for i := 0; terrain == nil && i < len(s.terrainTypes.all); i++ {
		terrain = s.terrainTypes.all[i].of(e, cache.last)
	}
	write(s.components.terrains, e, terrainCache{terrain})
	return terrain
}

// collides reports whether e has a collider record, or will after the next push.
func (s *shared) collides(e ecs.Entity) bool {
	return s.components.liveColliders.Matches(e) || s.terrainOf(e) != nil
}
