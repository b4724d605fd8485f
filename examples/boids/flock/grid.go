package flock

import (
	"iter"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// grid finds neighbours without looking at every boid. What is outside its area
// counts as being in the nearest cell.
type grid struct {
	area          geom.Rect
	columns, rows int
	cells         [][]Sighting
}

const cellSize = 2

func newGrid(area geom.Rect) *grid {
	size := area.Size()
	g := &grid{area: area, columns: int(math.Ceil(size.X / cellSize)), rows: int(math.Ceil(size.Y / cellSize))}
	g.cells = make([][]Sighting, g.columns*g.rows)
	return g
}

func (g *grid) cellOf(point geom.Vec2) (column, row int) {
	at := point.Sub(g.area.Min).Mul(1.0 / cellSize)
	return min(max(int(at.X), 0), g.columns-1), min(max(int(at.Y), 0), g.rows-1)
}

func (g *grid) reset() {
	for i := range g.cells {
		g.cells[i] = g.cells[i][:0]
	}
}

func (g *grid) add(s Sighting) {
	column, row := g.cellOf(s.Position)
	cell := &g.cells[row*g.columns+column]
	*cell = append(*cell, s)
}

// within yields the boids no further than radius from center.
func (g *grid) within(center geom.Vec2, radius float64) iter.Seq[Sighting] {
	return func(yield func(Sighting) bool) {
		left, bottom := g.cellOf(center.Sub(geom.V(radius, radius)))
		right, top := g.cellOf(center.Add(geom.V(radius, radius)))
		for row := bottom; row <= top; row++ {
			for _, cell := range g.cells[row*g.columns+left : row*g.columns+right+1] {
				for _, s := range cell {
					if away := s.Position.Sub(center); away.Dot(away) <= radius*radius && !yield(s) {
						return
					}
				}
			}
		}
	}
}
