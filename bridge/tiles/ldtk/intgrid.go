package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// intGrid returns a layer whose tiles' ids are the values, with the picture that its rules make as a child.
func (r *levelReader) intGrid(l *layer, picture draft.Entity) (made draft.Entity, err error) {
	if err := checkRange("its size in cells", 0, maxPixels, l.Columns, l.Rows); err != nil {
		return made, err
	}
	if int64(l.Columns)*int64(l.Rows) > maxCells {
		return made, fmt.Errorf("%d by %d cells are more than the limit of %d; split the level", l.Columns, l.Rows, maxCells)
	}
	set, err := r.values(l)
	if err != nil {
		return made, err
	}
	grid := r.newLayer(square(l.Grid), l.style, set)
	grid.Offset = r.scale.point(draft.Vec(l.offset))
	if l.tileset() != nil {
		picture.Name = l.Identifier + " tiles"
		made.Children = []draft.Entity{picture}
	}
	if l.tileset() != nil || !r.config.ShowIntGrid {
		grid.Opacity = 0
	}
	if len(l.IntGridCSV) > 0 {
		err = paintValues(&grid, l)
	} else {
		err = paintOldValues(&grid, l)
	}
	made.Components = []any{grid}
	return made, err
}

func paintValues(grid *tiles.Layer, l *layer) error {
	if len(l.IntGridCSV) != l.Columns*l.Rows {
		return fmt.Errorf("it has %d values for %d by %d cells", len(l.IntGridCSV), l.Columns, l.Rows)
	}
	if err := checkRange("a value", 0, tiles.MaxID, int(slices.Max(l.IntGridCSV))); err != nil {
		return err
	}
	grid.Paint(image.Rect(0, 0, l.Columns, l.Rows), func(cell image.Point) tiles.Tile {
		if value := l.IntGridCSV[cell.Y*l.Columns+cell.X]; value > 0 {
			return tiles.TileOf(0, int(value))
		}
		return tiles.Empty
	})
	return nil
}

func paintOldValues(grid *tiles.Layer, l *layer) error {
	cells := sparse{}
	for _, cell := range l.IntGrid {
		at, value := int(cell.CoordID), int(cell.V)
		if err := cmp.Or(checkRange("a cell's number", 0, l.Columns*l.Rows-1, at), checkRange("a value", -1, tiles.MaxID-1, value)); err != nil {
			return err
		}
		if value >= 0 {
			cells[image.Pt(at%l.Columns, at/l.Columns)] = tiles.TileOf(0, value+1)
		}
	}
	cells.paint(grid)
	return nil
}

type intGridKey struct{ layerUID, grid int }

// values returns the tileset that says what an IntGrid layer's values are called, and how they collide.
func (p *project) values(l *layer) (set tiles.Tileset, err error) {
	key := intGridKey{l.LayerDefUID, l.Grid}
	if set, made := p.intGrids[key]; made {
		return set, nil
	}
	groups := map[int]string{}
	for _, group := range l.def.IntGridValuesGroups {
		groups[group.UID] = group.Identifier
	}
	def := tiles.TilesetDef{Name: l.Identifier, TileWidth: l.Grid, TileHeight: l.Grid, Tiles: map[int]tiles.TileDef{}}
	for i, v := range l.def.IntGridValues {
		value := Value{Layer: l.Identifier, Number: cmp.Or(v.Value, i+1), Name: v.Identifier, Group: groups[v.GroupUID]}
		def.Tiles[value.Number] = tiles.TileDef{Class: value.Name, Color: v.Color, Colliders: p.colliders(value, l.Grid)}
	}
	if set, err = tiles.NewTileset(def); err == nil {
		p.intGrids[key] = set
	}
	return set, err
}

func (p *project) colliders(value Value, grid int) []tiles.Collider {
	if p.config.Collision == nil {
		return nil
	}
	how := p.config.Collision(value)
	if how == Passable {
		return nil
	}
	collider := physics.Solid(geom.Box(float64(grid), float64(grid)))
	collider.OneWay, collider.Sensor = how == OneWay, how == Sensor
	return []tiles.Collider{{Collider: collider}}
}
