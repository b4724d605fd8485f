package tiled

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
)

// tileShape is one of a tile's collision shapes.
type tileShape struct {
	figure
	placed   geom.Affine // from the figure to the tile's own space
	material []property  // the Collider properties of the tileset, then the tile, then the shape
}

// tileShapes returns what the collision editor shows over a tile of a size.
// A tile that has Collider properties, and no shape for them, is a box.
func (l *loader) tileShapes(s *tileset, doc *tmx.Tile, properties []property, size geom.Vec2) (shapes []tileShape, _ error) {
	own := materialOf(properties)
	inherited := overridden(materialOf(owned(s.file, s.doc.All())), own)
	editor, corner := geom.Identity(), size.Mul(-0.5)
	if g := s.doc.Grid; g.Orientation == "isometric" { // the shapes lie on a cell at the picture's bottom left
		cell := geom.V(cmp.Or(float64(g.Width), size.X), cmp.Or(float64(g.Height), size.Y))
		editor = (&grid{Grid: tiles.Grid{Kind: tiles.Isometric, CellSize: cell}, originX: cell.X / 2}).projection()
		corner.Y += size.Y - cell.Y
	}
	upwards := geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1), Origin: geom.V(corner.X, -corner.Y)}
	objects := draft.Or(doc.ObjectGroup, tmx.Layer{}).Objects
	for i := range objects {
		o, err := l.object(s.file, nil, &objects[i])
		if err != nil {
			return nil, fmt.Errorf("shape %d: %w", objects[i].ID, err)
		}
		if f, placed := o.figure(editor); f.kind != geom.KindNone {
			shapes = append(shapes, tileShape{f, upwards.Mul(placed), overridden(inherited, materialOf(o.properties))})
		}
	}
	if len(shapes) == 0 && len(own) > 0 {
		shapes = []tileShape{{figure{kind: geom.KindBox, size: size}, geom.Identity(), inherited}}
	}
	return shapes, nil
}

func materialOf(properties []property) []property {
	return slices.DeleteFunc(slices.Clone(properties), func(p property) bool { return !p.isCollider() })
}

// colliders returns a tile's shapes as a layer needs them.
func (l *loader) colliders(shapes []tileShape) (all []tiles.Collider, _ error) {
	for _, s := range shapes {
		properties, err := converter{}.all(s.material)
		if err != nil {
			return nil, err
		}
		c := tiles.Collider{}
		if c.Collider, err = l.source.Material(properties); err != nil {
			return nil, err
		}
		shape, pose := s.shape(s.placed)
		c.Shape, c.Position, c.Rotation = shape, pose.Position, pose.Rotation
		all = append(all, c)
	}
	return all, nil
}

// outline returns a tile's shapes as an object needs them. Placed maps the tile's own space to the entity's.
func (m *tileMap) outline(shapes []tileShape, placed geom.Affine) (parts []draft.Shape, err error) {
	parts = make([]draft.Shape, len(shapes))
	for i, s := range shapes {
		parts[i] = s.part(placed.Mul(s.placed))
		if parts[i].Properties, err = m.properties(s.material); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
