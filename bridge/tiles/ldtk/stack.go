package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/tandem2d/tandem/bridge/tiles"
)

// stack spreads tiles that are pasted one after another over few planes, with one tile to a cell
// in each. Drawing the planes in turn, each row by row, gives the same picture as the pasting.
type stack struct {
	planes []sparse

	side    int                      // of a bucket; no tile is larger
	buckets map[image.Point][]pasted // those that reach into each square of the picture
	tests   int
}

type pasted struct {
	cell  image.Point
	area  image.Rectangle
	plane int
}

func newStack(side int) *stack {
	return &stack{planes: []sparse{{}}, side: side, buckets: map[image.Point][]pasted{}}
}

// add puts a tile, which covers an area of the picture, in the lowest plane that draws it after those under it.
func (s *stack) add(cell image.Point, area image.Rectangle, tile tiles.Tile) error {
	next := pasted{cell: cell, area: area}
	first, last := cellOf(area.Min, s.side), cellOf(area.Max.Sub(square(1)), s.side)
	keys := make([]image.Point, 0, 4)
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			keys = append(keys, image.Pt(x, y))
		}
	}
	for _, key := range keys {
		for _, under := range s.buckets[key] {
			next.plane = max(next.plane, under.lowestPlaneFor(next))
		}
		s.tests += len(s.buckets[key])
	}
	for next.plane < len(s.planes) && s.planes[next.plane][cell] != tiles.Empty {
		next.plane++
	}
	switch {
	case next.plane >= maxStack:
		return fmt.Errorf("more than the limit of %d tiles are stacked at cell %d, %d", maxStack, cell.X, cell.Y)
	case s.tests > maxOverlaps:
		return errors.New("too many of its tiles overlap; use a grid that is nearer to their size")
	case next.plane == len(s.planes):
		s.planes = append(s.planes, sparse{})
	}
	s.planes[next.plane][cell] = tile
	for _, key := range keys {
		s.buckets[key] = append(s.buckets[key], next)
	}
	return nil
}

func (p pasted) lowestPlaneFor(later pasted) int {
	switch {
	case !p.area.Overlaps(later.area):
		return 0
	case cmp.Or(cmp.Compare(p.cell.Y, later.cell.Y), cmp.Compare(p.cell.X, later.cell.X)) < 0:
		return p.plane
	}
	return p.plane + 1
}

// sparse is some cells of a layer.
type sparse map[image.Point]tiles.Tile

// paint takes time for the cells that there are, however far apart.
func (cells sparse) paint(l *tiles.Layer) {
	const side = 16 // of a layer's chunks
	painted := map[image.Point]bool{}
	for cell := range cells {
		if key := cellOf(cell, side); !painted[key] {
			painted[key] = true
			l.Paint(box(key.Mul(side), square(side)), func(cell image.Point) tiles.Tile { return cells[cell] })
		}
	}
}
