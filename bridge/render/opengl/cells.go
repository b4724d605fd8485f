//go:build cgo || js

package opengl

import (
	"image"
	"math"
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Finding a pixel's distance from a polygon or polyline is costly, and most pixels in the bounds
// of a large one are nowhere near an edge. So those bounds are cut into a grid. Only the cells
// near an edge run the shape shader; those inside get a plain fill, and the rest nothing.

const (
	// largeArea is the pixels from which a shape is worth draw calls of its own.
	largeArea = 256 * 256
	gridSide  = 64
)

// grid has a word for each row of cells, and in it a bit for each column.
type grid struct {
	bounds       image.Rectangle
	cell         image.Point
	near, inside [gridSide]uint64
}

func hasPoints(in *driver.Instance) bool {
	return in.Kind == driver.KindPolygon || in.Kind == driver.KindChain || in.Kind == driver.KindLoop
}

// areaOf returns that of an instance's bounds, in square metres.
func areaOf(in *driver.Instance) float64 {
	size := in.Max.Vec2().Sub(in.Min.Vec2())
	return math.Abs(size.X * size.Y * in.Local.X.Vec2().Cross(in.Local.Y.Vec2()))
}

// cut sorts the cells of a shape, and reports whether it is large and sound enough for that.
func (g *grid) cut(in *driver.Instance, points []driver.Point, alpha float64, stage *raster.Stage) bool {
	var f raster.Figure
	if !f.Place(in, alpha, stage) {
		return false
	}
	bounds := stage.Cover(f.Bounds().Transform(f.ToPixels))
	if bounds.Dx()*bounds.Dy() < largeArea {
		return false
	}
	// Devices shade whole blocks of pixels, so cells keep to blocks of 4 by 4.
	bounds.Min = bounds.Min.Div(4).Mul(4)
	*g = grid{bounds: bounds, cell: bounds.Size().Add(image.Pt(4*gridSide-1, 4*gridSide-1)).Div(4 * gridSide).Mul(4)}

	reach := f.Outline + f.LineHalf + 1
	from := f.Point(points[len(points)-1])
	if in.Kind == driver.KindChain {
		from = f.Point(points[0])
	}
	for _, point := range points {
		to := f.Point(point)
		if !to.Sub(from).Finite() {
			return false
		}
		g.addEdge(from.Sub(vec(bounds.Min)), to.Sub(vec(bounds.Min)), reach)
		from = to
	}
	for row := range g.inside {
		if g.inside[row] &^= g.near[row]; in.Kind != driver.KindPolygon || f.Outline > 0 {
			g.inside[row] = 0
		}
	}
	return true
}

// addEdge marks the cells within reach of an edge, and flips those to its right between outside and inside.
func (g *grid) addEdge(a, b geom.Vec2, reach float64) {
	if a.Y > b.Y {
		a, b = b, a
	}
	cell := vec(g.cell)
	xAt := func(y float64) float64 {
		switch {
		case y < a.Y:
			return a.X
		case y >= b.Y:
			return b.X
		}
		return a.X + (b.X-a.X)*((y-a.Y)/(b.Y-a.Y))
	}
	for row, end := onGrid((a.Y-reach)/cell.Y), onGrid((b.Y+reach)/cell.Y+1); row < end; row++ {
		top := float64(row) * cell.Y
		x0, x1 := xAt(top-reach), xAt(top+cell.Y+reach)
		g.near[row] |= columnsFrom((min(x0, x1)-reach)/cell.X) &^ columnsFrom((max(x0, x1)+reach)/cell.X+1)
		if middle := top + cell.Y/2; a.Y <= middle && middle < b.Y {
			g.inside[row] ^= columnsFrom(xAt(middle) / cell.X)
		}
	}
}

func onGrid(cells float64) int { return int(min(max(cells, 0), gridSide)) }

func columnsFrom(column float64) uint64 { return math.MaxUint64 << onGrid(column) }

// appendRects appends a texel for each rectangle of marked cells: head, and two corners of 16 bits a coordinate.
func (g *grid) appendRects(words []uint32, marked *[gridSide]uint64, head uint32) []uint32 {
	for top, bottom := 0, 1; top < gridSide; top, bottom = bottom, bottom+1 {
		for bottom < gridSide && marked[bottom] == marked[top] {
			bottom++
		}
		for word := marked[top]; word != 0; word &= word + word&-word {
			left := bits.TrailingZeros64(word)
			right := left + bits.TrailingZeros64(^(word >> left))
			r := image.Rect(left*g.cell.X, top*g.cell.Y, right*g.cell.X, bottom*g.cell.Y).Add(g.bounds.Min).Intersect(g.bounds)
			if !r.Empty() {
				words = append(words, head, uint32(r.Min.X|r.Min.Y<<16), uint32(r.Max.X|r.Max.Y<<16), 0)
			}
		}
	}
	return words
}
