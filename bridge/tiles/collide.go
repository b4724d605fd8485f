package tiles

import (
	"image"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Collisions tells which cells a hit, a contact or an overlap is about. In all of those, the
// collider is the layer's entity.
//
// It sees what a physics query would, and its errors go to the world's handler.
type Collisions struct {
	view    ecs.View
	layers  ecs.Reader[Layer]
	queries physics.Queries
}

// CollisionsOf returns the scope's. Make it once and keep it.
func CollisionsOf(s ecs.Scope) Collisions {
	return Collisions{ecs.ViewOf(s), ecs.Read[Layer](s), physics.QueriesOf(s)}
}

// CellAt returns the cell whose tile has a shape at the point of a hit or a contact. For a large
// tile, that need not be the cell which the point is in. It returns false if the collider is no
// layer, or has no such tile any more.
func (c Collisions) CellAt(collider ecs.Entity, point geom.Vec2) (image.Point, bool) {
	if !c.layers.Has(collider) {
		return image.Point{}, false
	}
	id, ok, err := c.queries.PartAt(collider, point)
	if c.report(err); !ok {
		return image.Point{}, false
	}
	return cellOf(id), true
}

// CellsOn appends, row by row, the cells of a layer whose tiles another collider or body overlaps or is in contact with.
func (c Collisions) CellsOn(cells []image.Point, layer, other ecs.Entity) []image.Point {
	if !c.layers.Has(layer) {
		return cells
	}
	var few [64]uint64
	ids, err := c.queries.PartsOn(few[:0], layer, other)
	c.report(err)
	for _, id := range ids {
		cells = append(cells, cellOf(id))
	}
	return cells
}

func (c Collisions) report(err error) {
	if err != nil {
		c.view.Report(err)
	}
}
