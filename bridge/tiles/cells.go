package tiles

import (
	"fmt"
	"image"
	"iter"
)

// MaxCell bounds a layer: its columns and rows run from -MaxCell to MaxCell-1.
const MaxCell = chunkSide << (branchBits * treeDepth) / 2

const (
	chunkBits = 4
	chunkSide = 1 << chunkBits

	branchBits = 2
	branchSide = 1 << branchBits
	treeDepth  = 8 // of branches above the chunks
)

// Cells is the contents of a [Layer]. It is immutable: an edit makes a new Cells, which
// shares all but the edited chunks with the old one. So a copy costs nothing, and is
// never changed by an edit to the original. The zero Cells is empty.
type Cells struct {
	root *node `ecs:"immutable"`
}

// String gives the size of the area that has tiles.
func (c Cells) String() string { return fmt.Sprintf("%d×%d cells", c.bounds().Dx(), c.bounds().Dy()) }

// node is a square of the grid that holds at least one tile: a chunk, or a branch of smaller squares.
type node struct {
	children [branchSide * branchSide]*node // row by row
	tiles    *chunk                         // nil in a branch
	bounds   image.Rectangle                // of the cells that are not empty
}

// chunk is a square of cells, row by row. Its key is its first cell over chunkSide.
type chunk [chunkSide * chunkSide]Tile

// chunkOf returns the key of the chunk that has a cell.
func chunkOf(cell image.Point) image.Point { return image.Pt(cell.X>>chunkBits, cell.Y>>chunkBits) }

// chunkArea returns the cells of a chunk.
func chunkArea(key image.Point) image.Rectangle {
	return image.Rect(0, 0, chunkSide, chunkSide).Add(key.Mul(chunkSide))
}

// indexInChunk returns a cell's place in its chunk.
func indexInChunk(cell image.Point) int {
	return cell.Y&(chunkSide-1)*chunkSide + cell.X&(chunkSide-1)
}

func allCells() image.Rectangle { return image.Rect(-MaxCell, -MaxCell, MaxCell, MaxCell) }

// childArea returns the cells of a branch's i-th child.
func childArea(area image.Rectangle, i int) image.Rectangle {
	side := area.Dx() / branchSide
	first := area.Min.Add(image.Pt(i%branchSide, i/branchSide).Mul(side))
	return image.Rectangle{first, first.Add(image.Pt(side, side))}
}

func (n *node) child(i int) *node {
	if n == nil {
		return nil
	}
	return n.children[i]
}

// leaf returns the node of a chunk, or nil if that is empty.
func (c Cells) leaf(key image.Point) *node { return c.nodeOver(key.Mul(chunkSide), chunkSide) }

// nodeOver returns the smallest node that has a cell and is at least side cells wide, or nil if that is empty.
func (c Cells) nodeOver(cell image.Point, side int) *node {
	x, y := uint(cell.X+MaxCell), uint(cell.Y+MaxCell)
	if x|y >= 2*MaxCell {
		return nil
	}
	n := c.root
	for shift := chunkBits + branchBits*(treeDepth-1); 1<<shift >= side && n != nil; shift -= branchBits {
		n = n.children[y>>shift%branchSide*branchSide+x>>shift%branchSide]
	}
	return n
}

// chunk returns a chunk, for reading only, or nil if it is empty.
func (c Cells) chunk(key image.Point) *chunk {
	if n := c.leaf(key); n != nil {
		return n.tiles
	}
	return nil
}

func (c Cells) get(cell image.Point) Tile {
	if tiles := c.chunk(chunkOf(cell)); tiles != nil {
		return tiles[indexInChunk(cell)]
	}
	return Empty
}

func (c Cells) bounds() image.Rectangle {
	if c.root == nil {
		return image.Rectangle{}
	}
	return c.root.bounds
}

// chunks yields those that are not empty, in an order that depends on their keys alone.
func (c Cells) chunks() iter.Seq2[image.Point, *chunk] {
	return func(yield func(image.Point, *chunk) bool) {
		diff(nil, c.root, func(key image.Point) bool { return yield(key, c.chunk(key)) })
	}
}

// changedSince yields the keys of the chunks that differ from old's, in the order of chunks.
// A mirror's cursor is thus the Cells that it last saw. What the two share is skipped.
func (c Cells) changedSince(old Cells) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) { diff(old.root, c.root, yield) }
}

func diff(a, b *node, yield func(image.Point) bool) bool {
	either := a
	if a == nil {
		either = b
	}
	switch {
	case either == nil, a == b:
		return true
	case either.tiles != nil:
		return a != nil && b != nil && *a.tiles == *b.tiles || yield(chunkOf(either.bounds.Min))
	}
	for i := range either.children {
		if !diff(a.child(i), b.child(i), yield) {
			return false
		}
	}
	return true
}

// painted returns c with the cells of an area as paint gives them. If that changes nothing it returns c itself.
func (c Cells) painted(area image.Rectangle, paint func(cell image.Point) Tile) Cells {
	return Cells{c.root.painted(allCells(), area, paint)}
}

// painted returns the node for a square after painting. A nil paint erases, and skips what is empty.
func (n *node) painted(square, area image.Rectangle, paint func(image.Point) Tile) *node {
	switch {
	case paint == nil && (n == nil || n.bounds.In(area)):
		return nil
	case square.Dx() == chunkSide:
		return n.paintedChunk(square, area.Intersect(square), paint)
	}
	var next node
	changed := false
	for i := range next.children {
		child := n.child(i)
		if part := childArea(square, i); part.Overlaps(area) {
			child = child.painted(part, area, paint)
			changed = changed || child != n.child(i)
		}
		if next.children[i] = child; child != nil {
			next.bounds = next.bounds.Union(child.bounds)
		}
	}
	switch {
	case !changed:
		return n
	case next.bounds.Empty():
		return nil
	}
	return new(next)
}

func (n *node) paintedChunk(square, area image.Rectangle, paint func(image.Point) Tile) *node {
	var tiles chunk
	if n != nil {
		tiles = *n.tiles
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			cell, tile := image.Pt(x, y), Empty
			if paint != nil {
				tile = paint(cell)
			}
			tiles[indexInChunk(cell)] = tile.WithFlip(tile.Flip()) // flips alone are no tile
		}
	}
	if n != nil && tiles == *n.tiles {
		return n
	}
	bounds := tiles.bounds()
	if bounds.Empty() {
		return nil
	}
	return &node{tiles: new(tiles), bounds: bounds.Add(square.Min)}
}

func (c *chunk) bounds() (bounds image.Rectangle) {
	for y := range chunkSide {
		row := c[y*chunkSide:][:chunkSide]
		first, end := 0, chunkSide
		for first < end && row[first] == Empty {
			first++
		}
		for first < end && row[end-1] == Empty {
			end--
		}
		bounds = bounds.Union(image.Rect(first, y, end, y+1))
	}
	return bounds
}
