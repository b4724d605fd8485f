package tiles

import (
	"cmp"
	"image"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Grid says where a layer's cells lie. The box around cell (0, 0) has its top left corner at
// the origin, before any staggering. On an isometric grid, that cell's top corner is there.
type Grid struct {
	Kind GridKind
	// CellSize is that of the box around one cell, in the tilesets' pixels.
	CellSize geom.Vec2
	// PixelsPerMeter scales the cells and their tiles. With 0, a cell is 1 m high.
	PixelsPerMeter float64

	// Side is the length in pixels of the two sides of a hexagon that run along the staggered axis.
	Side float64
	// StaggerColumns shifts every other column down, where otherwise every other row is shifted right.
	StaggerColumns bool
	// StaggerEven shifts the even ones rather than the odd.
	StaggerEven bool

	// RightToLeft and BottomToTop reverse the order in which an orthogonal grid's tiles
	// cover each other. The other kinds are drawn from the top, and from the left.
	RightToLeft, BottomToTop bool
}

// GridKind is the shape and arrangement of cells.
type GridKind uint8

// The kinds of grid.
const (
	// Orthogonal cells are rectangles.
	Orthogonal GridKind = iota
	// Isometric cells are diamonds, whose x runs down to the right and y down to the left.
	Isometric
	// Staggered cells are diamonds in zigzag rows or columns.
	Staggered
	// Hexagonal cells are staggered hexagons.
	Hexagonal
)

var gridKindNames = []string{"orthogonal", "isometric", "staggered", "hexagonal"}

// String returns the kind's name in lower case.
func (k GridKind) String() string { return plumbing.EnumName(uint8(k), "GridKind", gridKindNames) }

// MarshalText returns what String does.
func (k GridKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the name of a kind.
func (k *GridKind) UnmarshalText(text []byte) error {
	return plumbing.ParseEnum(k, text, "a kind of grid", gridKindNames)
}

// scale returns the pixels in a metre.
func (g *Grid) scale() float64 { return cmp.Or(g.PixelsPerMeter, g.CellSize.Y) }

func (g *Grid) staggered() bool { return g.Kind == Staggered || g.Kind == Hexagonal }

// side returns Side where it counts.
func (g *Grid) side() float64 {
	if g.Kind == Hexagonal {
		return g.Side
	}
	return 0
}

// shift returns 1 for a staggered row or column, and otherwise 0.
func (g *Grid) shift(line int) int {
	if g.StaggerEven {
		line++
	}
	return line & 1
}

// pitch returns the pixels from one column to the next, and from one row to the next.
func (g *Grid) pitch() geom.Vec2 {
	switch {
	case g.Kind == Isometric:
		return g.CellSize.Mul(0.5)
	case !g.staggered():
		return g.CellSize
	case g.StaggerColumns:
		return geom.V((g.CellSize.X+g.side())/2, g.CellSize.Y)
	}
	return geom.V(g.CellSize.X, (g.CellSize.Y+g.side())/2)
}

// center returns the middle of a cell, in pixels.
func (g *Grid) center(cell image.Point) geom.Vec2 {
	x, y := float64(cell.X), float64(cell.Y)
	switch {
	case g.Kind == Isometric:
		x, y = x-y-1, x+y
	case !g.staggered():
	case g.StaggerColumns:
		y += float64(g.shift(cell.X)) / 2
	default:
		x += float64(g.shift(cell.Y)) / 2
	}
	pitch := g.pitch()
	return geom.V(float64(x*pitch.X)+g.CellSize.X/2, -(float64(y*pitch.Y) + g.CellSize.Y/2))
}

// cellAt returns the cell that has a point, given in pixels.
func (g *Grid) cellAt(point geom.Vec2) image.Point {
	pitch := g.pitch()
	x, y := point.X/pitch.X, -point.Y/pitch.Y
	switch {
	case g.Kind == Isometric:
		return image.Pt(floor((y+x)/2), floor((y-x)/2))
	case !g.staggered():
		return image.Pt(floor(x), floor(y))
	case g.StaggerColumns:
		column, row := g.staggeredAt(x, y, 1-g.side()/pitch.X)
		return image.Pt(column, row)
	}
	row, column := g.staggeredAt(y, x, 1-g.side()/pitch.Y)
	return image.Pt(column, row)
}

// staggeredAt finds a cell by the staggered line that it is in, and its place along that.
// Tip is how far a cell's point reaches into the line before. All is in units of the pitch.
func (g *Grid) staggeredAt(across, along, tip float64) (line, place int) {
	line = floor(across)
	shifted := along - float64(g.shift(line))/2
	if fromMiddle := math.Abs(shifted - math.Floor(shifted) - 0.5); across-float64(line) < 2*fromMiddle*tip {
		line--
		shifted = along - float64(g.shift(line))/2
	}
	return line, floor(shifted)
}

// floor sends what is far out or not a number just beyond every layer's cells.
func floor(x float64) int {
	const far = 4 * MaxCell
	if !(x < far) {
		return far
	}
	return int(math.Floor(max(x, -far)))
}

// depth returns the row of the picture that a cell is in. Higher ones are drawn later.
func (g *Grid) depth(cell image.Point) int {
	switch {
	case g.Kind == Isometric:
		return cell.X + cell.Y
	case g.staggered() && g.StaggerColumns:
		return 2*cell.Y + g.shift(cell.X)
	case g.Kind == Orthogonal && g.BottomToTop:
		return -cell.Y
	}
	return cell.Y
}
