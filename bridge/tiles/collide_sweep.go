package tiles

import (
	"image"
	"math"
	"math/bits"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A sweep is followed in a space where the middle of each cell lies at its column and row. Every
// kind of grid is such a lattice, if the shift of a staggered line counts as part of its tiles' reach.

// lattice is that space.
type lattice struct {
	toCells geom.Affine // from the entity's space
	reach   geom.Rect   // holds the parts of the cell at the origin
}

func (p *placing) newLattice() lattice {
	const rounding = 1e-7
	center := func(x, y int) geom.Vec2 { return divided(p.layer.Grid.center(image.Pt(x, y)), p.layer.Grid.scale()) }
	first := center(0, 0)
	cells := geom.Affine{X: center(2, 0).Sub(first).Mul(0.5), Y: center(0, 2).Sub(first).Mul(0.5), Origin: first.Add(p.layer.Offset)}
	stagger := center(1, 1).Sub(first).Sub(cells.X).Sub(cells.Y)
	toCells, _ := cells.Inverse()
	reach := p.reach.Union(geom.Rect{Min: p.reach.Min.Add(stagger), Max: p.reach.Max.Add(stagger)})
	return lattice{toCells, reach.Transform(geom.Affine{X: toCells.X, Y: toCells.Y}).Grow(rounding)}
}

// PartsAlong takes one column or row at a time along the sweep's longer axis, and of each the few cells that the box crosses.
func (t *terrain) PartsAlong(box geom.Rect, sweep geom.Vec2, yield func(physics.Part) float64) {
	if t.index == nil {
		return
	}
	// The cells that the box may meet are those within low and high, which slide with it.
	box, sweep = box.Transform(t.lattice.toCells), t.lattice.toCells.ApplyVector(sweep)
	low, high, bounds, axis := box.Min.Sub(t.lattice.reach.Max), box.Max.Sub(t.lattice.reach.Min), t.index.bounds, axisX
	if math.Abs(sweep.Y) > math.Abs(sweep.X) { // from here on, X is the longer axis
		low, high, sweep = geom.V(low.Y, low.X), geom.V(high.Y, high.X), geom.V(sweep.Y, sweep.X)
		bounds, axis = image.Rect(bounds.Min.Y, bounds.Min.X, bounds.Max.Y, bounds.Max.X), axisY
	}
	step, front, slope := 1, high.X, 0.0
	line, end := max(floor(low.X)+1, bounds.Min.X), bounds.Max.X-1
	if sweep.X < 0 {
		step, front, line, end = -1, low.X, min(floor(high.X), end), bounds.Min.X
	}
	if sweep.X != 0 {
		slope = sweep.Y / sweep.X
	}
	// On line x they run from bottom+slope*x to top+slope*x. The bias has conversion round down.
	const bias = 2 * MaxCell
	bottom, top := low.Y-max(slope*low.X, slope*high.X)+bias+1, high.Y-min(slope*low.X, slope*high.X)+bias

	var leaf *solidIndex
	key := image.Pt(MaxCell, MaxCell) // of leaf; no chunk has this one
	for way := float64(step) * (front + sweep.X); line*step <= end*step && float64(line*step) <= way; line += step {
		rise := slope * float64(line)
		last := min(int(top+rise)-bias, bounds.Max.Y-1)
		for first := max(int(bottom+rise)-bias, bounds.Min.Y); first <= last; first = first | (chunkSide - 1) + 1 {
			if next := chunkOf(image.Pt(line, first)); next != key {
				cell := cellOn(axis, line, first)
				key, leaf = next, t.index.over(cell, cell)
			}
			if leaf == nil {
				continue
			}
			for cells := leaf.run(axis, line, first, last); cells != 0; cells &= cells - 1 {
				cell := cellOn(axis, line, first+bits.TrailingZeros(cells))
				tile := t.tiles[t.key(leaf.tiles[indexInChunk(cell)])]
				for i := range tile.solids {
					reach := yield(t.partOf(tile, i, cell))
					if reach < 0 {
						return
					}
					way = min(way, float64(step)*(front+reach*sweep.X))
				}
			}
		}
	}
}

// cellOn returns a cell of a column, for axisX, or else of a row.
func cellOn(axis, line, place int) image.Point {
	if axis == axisX {
		return image.Pt(line, place)
	}
	return image.Pt(place, line)
}
