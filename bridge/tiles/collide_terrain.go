package tiles

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/geom"
)

// terrain is a layer at one time, as the physics bridge sees it. It copies no cells, and makes
// nothing for each: a part is worked out when it is asked for.
type terrain struct {
	*placing
	cells  Cells
	bounds geom.Rect
}

// placing is all that decides where a tile's parts lie. Edits of the cells share it.
type placing struct {
	layer   Layer // its grid, offset and tilesets
	samples []physics.Part
	// reach holds the parts of any tile in any flip, in metres from the middle of its cell.
	reach geom.Rect
}

// terrainOf is the function that [physics.DeclareTerrain] takes.
func terrainOf(l *Layer, last physics.Terrain) physics.Terrain {
	solid := slices.ContainsFunc(l.Tilesets, func(s Tileset) bool { return len(s.peek().solids.ids) > 0 })
	if !solid || l.NoCollision || l.Bounds().Empty() {
		return nil
	}
	var p *placing
	switch was, ok := last.(*terrain); {
	case ok && was.places(l) && was.cells == l.Cells:
		return was
	case ok && was.places(l):
		p = was.placing
	case l.checkPlacement() != nil: // the drawable reports it
		return nil
	default:
		p = placingOf(l)
	}
	return &terrain{p, l.Cells, p.boundsOf(l.Bounds())}
}

func (p *placing) places(l *Layer) bool {
	return p.layer.Grid == l.Grid && p.layer.Offset == l.Offset && slices.Equal(p.layer.Tilesets, l.Tilesets)
}

func placingOf(l *Layer) *placing {
	p := &placing{layer: Layer{Grid: l.Grid, Offset: l.Offset, Tilesets: slices.Clone(l.Tilesets)}}
	flips := Turn120 // how many there are
	if l.Grid.Kind == Hexagonal {
		flips = allFlips + 1
	}
	for index, set := range l.Tilesets[:min(len(l.Tilesets), MaxTilesets)] {
		solids := &set.peek().solids
		for _, id := range solids.ids {
			for i := range solids.byID[id] {
				s := &solids.byID[id][i]
				p.samples = append(p.samples, physics.Part{Kind: &s.PartKind, At: l.Placement(image.Point{}, TileOf(index, id)).Mul(s.at)})
				for flip := range flips {
					p.extend(s.Collider.Shape.Bounds().Transform(l.aroundCenter(TileOf(index, id).WithFlip(flip)).Mul(s.at)))
				}
			}
		}
	}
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
	area := t.cellsReaching(region)
	// Tiles come in runs, so the last one's lookups are kept.
	last, around, solids := Empty, geom.Affine{}, []solid(nil)
	for key, tiles := range t.cells.chunksIn(area) {
		part := area.Intersect(chunkArea(key))
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				cell := image.Pt(x, y)
				tile := tiles[indexInChunk(cell)]
				if tile == Empty || tile == last && solids == nil {
					continue
				}
				if tile != last {
					if last, solids = tile, t.solidsOf(tile); solids != nil {
						around = t.layer.aroundCenter(tile)
					}
				}
				for i := range solids {
					if !yield(physics.Part{Kind: &solids[i].PartKind, At: t.layer.inCell(around, cell).Mul(solids[i].at), ID: idOf(cell)}) {
						return
					}
				}
			}
		}
	}
}

func (p *placing) solidsOf(tile Tile) []solid {
	return p.layer.tileset(tile).peek().solids.byID[tile.ID()]
}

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
			if tile != before[i] && (t.solidsOf(tile) != nil || t.solidsOf(before[i]) != nil) {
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
