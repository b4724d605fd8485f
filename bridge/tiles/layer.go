package tiles

import (
	"fmt"
	"image"
	"iter"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// MaxArea is the most cells that one call can fill or paint. It also bounds a layer of a
// scene file, where each chunk of 16 x 16 cells that has a tile counts in full.
const MaxArea = 1 << 26

// Layer is the component that holds a grid of tiles. It is drawn, and collides, in its
// entity's space. Edit it through an [ecs.Writer], as any other.
//
// A copy of a Layer has cells of its own, and takes no memory for them until one of the two is edited.
type Layer struct {
	Grid Grid
	// Tilesets are those that the tiles name by index. A tile of any other is left out.
	Tilesets []Tileset `scene:",shared"`
	// Offset moves the tiles and their collision shapes, in metres.
	Offset geom.Vec2
	Style
	// NoCollision makes the layer ignore its tiles' colliders.
	NoCollision bool
	// Cells is what Get reads and Set writes. Assigning an earlier value undoes the edits since.
	Cells Cells `scene:",shared"`
}

// NewLayer returns an empty, opaque layer with the nearest filter. Its grid is
// orthogonal, and its cells are 1 m high and fit the first tileset's tiles.
func NewLayer(tilesets ...Tileset) Layer {
	l := Layer{Grid: Grid{CellSize: geom.V(1, 1)}, Tilesets: append([]Tileset(nil), tilesets...), Style: defaultStyle()}
	if len(tilesets) > 0 {
		l.Grid.CellSize = tilesets[0].peek().size(&TileDef{})
	}
	return l
}

// Declare implements [ecs.Declarer]. The default is that of [NewLayer], and a Transform comes with it.
func (Layer) Declare(t *ecs.Type) {
	t.SetDefault(NewLayer())
	physics.DeclareTerrain(t, terrainOf)
}

// Get returns what a cell holds.
func (l *Layer) Get(cell image.Point) Tile { return l.Cells.get(cell) }

// Set puts a tile in a cell, or empties it. That copies a chunk of 16 x 16 cells, so use
// Fill or Paint for many. It panics if a tile would lie beyond [MaxCell].
func (l *Layer) Set(cell image.Point, tile Tile) {
	l.Fill(image.Rectangle{cell, cell.Add(image.Pt(1, 1))}, tile)
}

// Fill puts a tile in every cell of an area, or empties them. Unless the tile is [Empty], it panics as Paint does.
func (l *Layer) Fill(area image.Rectangle, tile Tile) {
	if tile == Empty {
		l.Cells = l.Cells.painted(area, nil)
	} else {
		l.Paint(area, func(image.Point) Tile { return tile })
	}
}

// Paint gives each cell of an area the tile that paint returns for it. That function is called chunk by
// chunk, and Get shows it the layer as it was.
// It panics if the area is beyond [MaxCell] or larger than [MaxArea].
func (l *Layer) Paint(area image.Rectangle, paint func(cell image.Point) Tile) {
	if !area.In(allCells()) || !area.Empty() && area.Dx() > MaxArea/area.Dy() {
		panic(fmt.Sprintf("tiles: cannot put tiles in %v; cells run from %d to %d, and one call takes at most %d",
			area, -MaxCell, MaxCell-1, MaxArea))
	}
	l.Cells = l.Cells.painted(area, paint)
}

// Bounds returns the smallest area of cells that holds all the tiles.
func (l *Layer) Bounds() image.Rectangle { return l.Cells.bounds() }

// All yields the cells that are not empty, chunk by chunk. Edits made meanwhile do not show.
func (l *Layer) All() iter.Seq2[image.Point, Tile] {
	cells := l.Cells
	return func(yield func(image.Point, Tile) bool) {
		for key, tiles := range cells.chunks() {
			for i, tile := range tiles {
				if tile != Empty && !yield(key.Mul(chunkSide).Add(image.Pt(i%chunkSide, i/chunkSide)), tile) {
					return
				}
			}
		}
	}
}

// TileDef returns what a tile's tileset says of it, such as its class and properties, for reading only.
func (l *Layer) TileDef(tile Tile) TileDef { return l.tileset(tile).TileDef(tile.ID()) }

// tileset returns a tile's tileset, or the zero one.
func (l *Layer) tileset(tile Tile) Tileset {
	if i := tile.Tileset(); i >= 0 && i < len(l.Tilesets) {
		return l.Tilesets[i]
	}
	return Tileset{}
}

// CellAt returns the cell at a point. Placed maps the layer's entity to the point's space: for
// a point of the world, it is the Affine of the entity's [transform.World]. Parallax is ignored.
// If placed is flat, the cell lies beyond [MaxCell].
func (l *Layer) CellAt(placed geom.Affine, point geom.Vec2) image.Point {
	inverse, ok := placed.Inverse()
	if !ok {
		return allCells().Max
	}
	return l.Grid.cellAt(inverse.Apply(point).Sub(l.Offset).Mul(l.Grid.scale()))
}

// Center returns the middle of a cell. It is the reverse of CellAt.
func (l *Layer) Center(placed geom.Affine, cell image.Point) geom.Vec2 {
	return placed.Apply(divided(l.Grid.center(cell), l.Grid.scale()).Add(l.Offset))
}
