package tiles

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/geom"
)

// terrain is a layer at one time, as the physics bridge sees it. It copies no cells, and keeps
// two bits for each: a part is worked out when it is asked for.
type terrain struct {
	*placing
	cells       Cells
	root, index *solidIndex // the latter is the smallest node with all the solid cells
	bounds      geom.Rect
}

// placing is all that decides where a tile's parts lie. Edits of the cells share it.
type placing struct {
	layer   Layer // its grid, offset and tilesets
	samples []physics.Part
	// reach holds the parts of any tile in any flip, in metres from the middle of its cell.
	reach   geom.Rect
	lattice lattice
	flips   Flip                // how many there are
	tiles   map[Tile]*solidTile // those that have colliders, in each flip
}

type solidTile struct {
	solids       []solid
	aroundCenter geom.Affine
}

// terrainOf is the function that [physics.DeclareTerrain] takes.
func terrainOf(l *Layer, last physics.Terrain) physics.Terrain {
	solid := slices.ContainsFunc(l.Tilesets, func(s Tileset) bool { return len(s.peek().solids.ids) > 0 })
	if !solid || l.NoCollision || l.Bounds().Empty() {
		return nil
	}
	var p *placing
	was, ok := last.(*terrain)
	switch {
	case ok && was.places(l) && was.cells == l.Cells:
		return was
	case ok && was.places(l):
		p = was.placing
	case l.checkPlacement() != nil: // the drawable reports it
		return nil
	default:
		p = placingOf(l)
	}
	if !ok || !slices.Equal(was.layer.Tilesets, l.Tilesets) {
		was = &terrain{}
	}
	t := &terrain{placing: p, cells: l.Cells, root: was.root.updated(was.cells.root, l.Cells.root, p.isSolid)}
	if t.root != nil { // or else it is a floor, say, that shares the walls' tileset
		area := t.root.bounds
		t.index, t.bounds = t.root.over(area.Min, area.Max.Sub(image.Pt(1, 1))), p.boundsOf(area)
	}
	return t
}

func (p *placing) places(l *Layer) bool {
	return p.layer.Grid == l.Grid && p.layer.Offset == l.Offset && slices.Equal(p.layer.Tilesets, l.Tilesets)
}

func placingOf(l *Layer) *placing {
	p := &placing{layer: Layer{Grid: l.Grid, Offset: l.Offset, Tilesets: slices.Clone(l.Tilesets)}, flips: Turn120, tiles: map[Tile]*solidTile{}}
	if l.Grid.Kind == Hexagonal {
		p.flips = allFlips + 1
	}
	for index, set := range l.Tilesets[:min(len(l.Tilesets), MaxTilesets)] {
		solids := &set.peek().solids
		for _, id := range solids.ids {
			for i := range solids.byID[id] {
				s := &solids.byID[id][i]
				p.samples = append(p.samples, physics.Part{Kind: &s.PartKind, At: l.Placement(image.Point{}, TileOf(index, id)).Mul(s.at)})
			}
			for flip := range p.flips {
				tile := TileOf(index, id).WithFlip(flip)
				placed := &solidTile{solids.byID[id], l.aroundCenter(tile)}
				p.tiles[tile] = placed
				for _, s := range placed.solids {
					p.extend(s.Collider.Shape.Bounds().Transform(placed.aroundCenter.Mul(s.at)))
				}
			}
		}
	}
	p.lattice = p.newLattice()
	return p
}

// extend leaves out a shape that is out of range, as the bridge will.
func (p *placing) extend(pixels geom.Rect) {
	if scale := p.layer.Grid.scale(); inRange(pixels.Min) && inRange(pixels.Max) {
		p.reach = p.reach.Union(geom.Rect{Min: divided(pixels.Min, scale), Max: divided(pixels.Max, scale)})
	}
}

// boundsOf returns a rectangle that holds the parts of some cells.
func (p *placing) boundsOf(area image.Rectangle) geom.Rect {
	boxes, half := p.layer.extent(area), divided(p.layer.Grid.CellSize, 2*p.layer.Grid.scale())
	return geom.Rect{Min: boxes.Min.Add(half).Add(p.reach.Min), Max: boxes.Max.Sub(half).Add(p.reach.Max)}
}

// cellsReaching returns an area with all the cells whose parts may meet a region.
func (p *placing) cellsReaching(region geom.Rect) image.Rectangle {
	const rounding = 1e-7
	return p.layer.cellsIn(geom.Rect{Min: region.Min.Sub(p.reach.Max), Max: region.Max.Sub(p.reach.Min)}.Grow(rounding))
}

func (t *terrain) Layout() physics.TerrainLayout {
	size := t.layer.Grid.CellSize
	return physics.TerrainLayout{Bounds: t.bounds, Spacing: math.Sqrt(size.X*size.Y) / t.layer.Grid.scale(), Samples: t.samples}
}

func (t *terrain) Parts(region geom.Rect, yield func(physics.Part) bool) {
	t.index.each(t.cellsReaching(region), func(cell image.Point, tile Tile) bool {
		placed := t.tiles[t.key(tile)]
		for i := range placed.solids {
			if !yield(t.partOf(placed, i, cell)) {
				return false
			}
		}
		return true
	})
}

func (p *placing) partOf(tile *solidTile, i int, cell image.Point) physics.Part {
	solid := &tile.solids[i]
	return physics.Part{Kind: &solid.PartKind, At: p.layer.inCell(tile.aroundCenter, cell).Mul(solid.at), ID: idOf(cell)}
}

// key returns a tile without the flips that mean nothing on the grid.
func (p *placing) key(tile Tile) Tile { return tile &^ Tile(allFlips&^(p.flips-1)) }

func (p *placing) isSolid(tile Tile) bool { return p.tiles[p.key(tile)] != nil }

func (t *terrain) Diff(old physics.Terrain, yield func(geom.Rect)) {
	was, ok := old.(*terrain)
	if !ok || !was.places(&t.layer) {
		yield(t.bounds.Union(old.Layout().Bounds))
		return
	}
	for key := range t.cells.changedSince(was.cells) {
		before, after := was.cells.chunkOrEmpty(key), t.cells.chunkOrEmpty(key)
		var changed image.Rectangle
		for i, tile := range after {
			if tile != before[i] && (t.isSolid(tile) || t.isSolid(before[i])) {
				changed = changed.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%chunkSide, i/chunkSide)))
			}
		}
		if !changed.Empty() {
			yield(t.boundsOf(changed.Add(key.Mul(chunkSide))))
		}
	}
}

func (c Cells) chunkOrEmpty(key image.Point) *chunk { return cmp.Or(c.chunk(key), &emptyChunk) }

var emptyChunk chunk

// idOf returns the id of a cell's parts. Ids ascend row by row.
func idOf(cell image.Point) uint64 { return uint64(cell.Y+MaxCell)<<32 | uint64(cell.X+MaxCell) }

func cellOf(id uint64) image.Point { return image.Pt(int(uint32(id))-MaxCell, int(id>>32)-MaxCell) }
