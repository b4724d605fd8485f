package ldtk

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

func box(corner, size image.Point) image.Rectangle {
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

func square(side int) image.Point { return image.Pt(side, side) }

func round(v geom.Vec2) image.Point { return image.Pt(int(math.Round(v.X)), int(math.Round(v.Y))) }

// pivot returns a point of a box in fractions of its size.
func pivot(x, y float64) geom.Vec2 { return geom.V(fraction(x), fraction(y)) }

func fraction(x float64) float64 { return min(max(x, 0), 1) }

// cellOf returns the cell of a square grid that holds a pixel.
func cellOf(pixel image.Point, side int) image.Point {
	return pixel.Sub(pixel.Mod(box(image.Point{}, square(side)))).Div(side)
}

// scale is the editor's pixels in a metre.
type scale float64

// size converts a size in pixels.
func (s scale) size(pixels geom.Vec2) geom.Vec2 {
	return geom.V(pixels.X/float64(s), pixels.Y/float64(s))
}

// point converts a place or an offset in pixels, whose y runs down. It never gives -0, which a save would show.
func (s scale) point(pixels geom.Vec2) geom.Vec2 { return s.size(geom.V(pixels.X, 0-pixels.Y)) }
