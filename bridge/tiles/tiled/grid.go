package tiled

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/bridge/tiles/tiled/internal/tmx"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxPixels bounds the size of a cell, a tile and an image.
const maxPixels = math.MaxUint16

// grid is a map's cells, as Tiled lays them out in its picture: in pixels, with +y down.
type grid struct {
	tiles.Grid
	// originX is where the top corner of an isometric map's first cell is.
	originX float64
}

func newGrid(m *tmx.Map) (g grid, err error) {
	if m.TileWidth == 0 && m.TileHeight == 0 && m.Orientation == "" {
		return g, errors.New("not a Tiled map: it has no orientation and no size of tiles")
	}
	if min(m.TileWidth, m.TileHeight) < 1 || max(m.TileWidth, m.TileHeight) > maxPixels {
		return g, fmt.Errorf("its tiles are %dx%d pixels; they must be from 1 to %d each way", m.TileWidth, m.TileHeight, maxPixels)
	}
	if min(m.Width, m.Height) < 0 || max(m.Width, m.Height) > tmx.MaxCell {
		return g, fmt.Errorf("its size is %dx%d cells; it must be from 0 to %d each way", m.Width, m.Height, tmx.MaxCell)
	}
	g.CellSize = geom.V(float64(m.TileWidth), float64(m.TileHeight))
	switch m.Orientation {
	case "oblique":
		if m.SkewX != 0 || m.SkewY != 0 {
			return g, errors.New("oblique maps are not supported; in Map Properties, set the orientation to orthogonal or isometric")
		}
		fallthrough
	case "orthogonal", "":
		g.RightToLeft, g.BottomToTop = strings.HasPrefix(m.RenderOrder, "left"), strings.HasSuffix(m.RenderOrder, "up")
	case "isometric":
		g.Kind, g.originX = tiles.Isometric, math.Floor(float64(m.Height)*g.CellSize.X/2)
	case "staggered":
		return g, g.stagger(m, tiles.Staggered, 0)
	case "hexagonal":
		return g, g.stagger(m, tiles.Hexagonal, m.HexSideLength)
	default:
		return g, fmt.Errorf("the orientation %q is not supported; it must be orthogonal, isometric, staggered or hexagonal", m.Orientation)
	}
	return g, nil
}

func (g *grid) stagger(m *tmx.Map, kind tiles.GridKind, side int) error {
	g.Kind, g.Side = kind, float64(side)
	g.StaggerColumns, g.StaggerEven = m.StaggerAxis == "x", m.StaggerIndex == "even"
	sides, across := image.Pt(0, side), m.TileHeight
	if g.StaggerColumns {
		sides, across = image.Pt(side, 0), m.TileWidth
	}
	// Tiled shrinks a cell by a pixel where half of it would not be whole.
	size := image.Pt(m.TileWidth, m.TileHeight).Sub(sides).Div(2).Mul(2).Add(sides)
	if side < 0 || side > across || min(size.X, size.Y) < 1 {
		return fmt.Errorf("tiles of %dx%d pixels cannot be staggered with a side of %d", m.TileWidth, m.TileHeight, side)
	}
	g.CellSize = draft.Vec(size)
	return nil
}

// projection maps the coordinates of objects to the picture. On an isometric map they
// run along the cells' edges, each of which counts as long as a tile is high.
func (g *grid) projection() geom.Affine {
	if g.Kind != tiles.Isometric {
		return geom.Identity()
	}
	across := g.CellSize.X / g.CellSize.Y / 2
	return geom.Affine{X: geom.V(across, 0.5), Y: geom.V(-across, 0.5), Origin: geom.V(g.originX, 0)}
}

// around returns the box around an area of cells.
func (g *grid) around(cells image.Rectangle) geom.Rect {
	first, end, size := draft.Vec(cells.Min), draft.Vec(cells.Max), g.CellSize
	pitch, shift := size, geom.Vec2{} // shift is that of every other row or column
	switch {
	case g.Kind == tiles.Isometric: // Tiled drops the half pixel that an odd size leaves
		corner := geom.V(g.originX+math.Trunc((first.X-end.Y)*size.X/2), math.Trunc((first.X+first.Y)*size.Y/2))
		return geom.Rect{Min: corner, Max: corner.Add(size.Mul(float64(cells.Dx()+cells.Dy()) / 2))}
	case g.Kind == tiles.Orthogonal:
	case g.StaggerColumns:
		pitch.X, shift.Y = (size.X+g.Side)/2, size.Y/2
	default:
		pitch.Y, shift.X = (size.Y+g.Side)/2, size.X/2
	}
	return geom.Rect{Min: draft.Times(first, pitch), Max: draft.Times(end, pitch).Add(size).Sub(pitch).Add(shift)}
}
