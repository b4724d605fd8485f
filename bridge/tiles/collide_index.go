package tiles

import (
	"image"
	"math/bits"
)

// solidIndex tells which cells have a tile with a collider. It is a tree with the shape of the
// layer's [Cells], less the squares that have none, and is as immutable. A nil one is empty.
type solidIndex struct {
	// lines has a bit for each cell of a chunk, twice over: by column, and by row.
	lines    [2][chunkSide]uint16
	shift    int             // a branch's children are 1<<shift cells wide
	tiles    *chunk          // nil in a branch
	bounds   image.Rectangle // of the solid cells
	children [branchSide * branchSide]*solidIndex
}

// The two axes, as indices.
const axisX, axisY = 0, 1

// updated returns the index of a square, given that x is the index of what the square was.
func (x *solidIndex) updated(was, now *node, isSolid func(Tile) bool) *solidIndex {
	if now == was {
		return x
	}
	var next solidIndex
	switch {
	case now == nil:
	case now.tiles != nil:
		next.setChunk(now, isSolid)
	default:
		for i, child := range &now.children {
			if next.children[i] = x.child(i).updated(was.child(i), child, isSolid); next.children[i] != nil {
				next.bounds, next.shift = next.bounds.Union(next.children[i].bounds), next.children[i].shift+branchBits
			}
		}
	}
	if next.bounds.Empty() {
		return nil
	}
	return new(next)
}

func (x *solidIndex) setChunk(leaf *node, isSolid func(Tile) bool) {
	last, solid := Empty, false // tiles come in runs
	for i, tile := range leaf.tiles {
		if tile != last {
			last, solid = tile, tile != Empty && isSolid(tile)
		}
		if column, row := i%chunkSide, i/chunkSide; solid {
			x.lines[axisX][column] |= 1 << row
			x.lines[axisY][row] |= 1 << column
		}
	}
	corner := chunkArea(chunkOf(leaf.bounds.Min)).Min
	for row, cells := range x.lines[axisY] {
		if cells != 0 {
			x.bounds = x.bounds.Union(image.Rect(bits.TrailingZeros16(cells), row, bits.Len16(cells), row+1).Add(corner))
		}
	}
	x.tiles, x.shift = leaf.tiles, chunkBits-branchBits
}

func (x *solidIndex) child(i int) *solidIndex {
	if x == nil {
		return nil
	}
	return x.children[i]
}

// over returns the smallest node that has two cells, which must be within x's bounds.
func (x *solidIndex) over(first, last image.Point) *solidIndex {
	column, row := uint(first.X+MaxCell), uint(first.Y+MaxCell)
	span := max(bits.Len((column^uint(last.X+MaxCell))|(row^uint(last.Y+MaxCell))), chunkBits)
	for shift := x.shift; shift >= span && x != nil; shift -= branchBits {
		x = x.children[row>>(shift&63)%branchSide*branchSide+column>>(shift&63)%branchSide]
	}
	return x
}

// each yields the solid cells of an area, chunk by chunk and then row by row.
func (x *solidIndex) each(area image.Rectangle, yield func(image.Point, Tile) bool) {
	if x != nil && x.bounds.Overlaps(area) {
		area = area.Intersect(x.bounds)
		x.over(area.Min, area.Max.Sub(image.Pt(1, 1))).walk(area, yield)
	}
}

func (x *solidIndex) walk(area image.Rectangle, yield func(image.Point, Tile) bool) bool {
	switch {
	case x == nil || !x.bounds.Overlaps(area):
	case x.tiles == nil:
		for _, child := range &x.children {
			if child != nil && !child.walk(area, yield) {
				return false
			}
		}
	default:
		area = area.Intersect(x.bounds)
		for row := area.Min.Y; row < area.Max.Y; row++ {
			for cells := x.run(axisY, row, area.Min.X, area.Max.X-1); cells != 0; cells &= cells - 1 {
				if cell := image.Pt(area.Min.X+bits.TrailingZeros(cells), row); !yield(cell, x.tiles[indexInChunk(cell)]) {
					return false
				}
			}
		}
	}
	return true
}

// run returns the bits of a chunk's column or row, from the cell first, which is bit 0, to last or the chunk's end.
func (x *solidIndex) run(axis, line, first, last int) uint {
	const within = chunkSide - 1
	return uint(x.lines[axis&1][line&within]) >> (first & within) & (2<<(min(last-first, within)&within) - 1)
}
