package tiles

import (
	"image"

	"github.com/tandem2d/tandem/ecs/geom"
)

// extent returns a rectangle of the entity's space that holds the boxes around some cells.
func (l *Layer) extent(cells image.Rectangle) geom.Rect {
	if cells.Empty() {
		return geom.Rect{Min: l.Offset, Max: l.Offset}
	}
	g, last := &l.Grid, cells.Max.Sub(image.Pt(1, 1))
	box := func(x, y int) geom.Rect { return geom.RectAround(g.center(image.Pt(x, y)), g.CellSize) }
	r := box(cells.Min.X, cells.Min.Y).Union(box(last.X, last.Y))
	switch {
	case g.Kind == Isometric:
		r = r.Union(box(cells.Min.X, last.Y)).Union(box(last.X, cells.Min.Y))
	case g.staggered(): // the lines next to the first and the last are shifted the other way
		r = r.Union(box(min(cells.Min.X+1, last.X), cells.Min.Y)).Union(box(max(last.X-1, cells.Min.X), last.Y))
		r = r.Union(box(cells.Min.X, min(cells.Min.Y+1, last.Y))).Union(box(last.X, max(last.Y-1, cells.Min.Y)))
	}
	return geom.Rect{Min: divided(r.Min, g.scale()).Add(l.Offset), Max: divided(r.Max, g.scale()).Add(l.Offset)}
}

// cellsIn returns an area that holds every cell whose box overlaps a rectangle of the entity's space.
func (l *Layer) cellsIn(r geom.Rect) (cells image.Rectangle) {
	for _, corner := range [...]geom.Vec2{r.Min, r.Max, {X: r.Min.X, Y: r.Max.Y}, {X: r.Max.X, Y: r.Min.Y}} {
		cell := l.Grid.cellAt(corner.Sub(l.Offset).Mul(l.Grid.scale()))
		cells = cells.Union(image.Rectangle{cell, cell.Add(image.Pt(1, 1))})
	}
	if l.Grid.Kind != Orthogonal { // a box is then larger than its cell
		cells = cells.Inset(-2)
	}
	return cells
}

// overhang bounds how many metres any picture reaches beyond the box around its cell.
func (l *Layer) overhang() float64 {
	cell, pixels := l.Grid.CellSize, 0.0
	for _, s := range l.Tilesets {
		longest, offset := s.peek().longest, s.peek().farthest
		if s.peek().FitCell {
			longest = max(cell.X, cell.Y)
			offset = s.peek().farthestShare * longest
		}
		beyond := max(longest-min(cell.X, cell.Y), 0) + offset
		if l.Grid.Kind == Hexagonal { // a corner may be turned outwards
			beyond += longest / 2
		}
		pixels = max(pixels, beyond)
	}
	return pixels / l.Grid.scale()
}
