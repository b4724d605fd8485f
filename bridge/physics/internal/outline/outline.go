// Package outline turns any shape, under any scale or shear, into the convex
// pieces and segments that a physics backend takes.
//
// Cutting a polygon takes about linear time. The worst case, many long spikes of random lengths, takes n^1.5.
package outline

import (
	"errors"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Reach is how far from its body's origin a piece may extend, in metres.
const Reach = 1e6

// roundPoints is how many points stand in for a stretched circle. They cover 99% of it.
const roundPoints = 24

// Why a shape is refused. Each text completes "it must ...".
var (
	ErrMissing  = errors.New("be set, such as to geom.Box(1, 1)")
	ErrSize     = errors.New("have a width and height above 0")
	ErrHuge     = errors.New("be finite, and once scaled lie within 1e+06 m of its body")
	ErrTiny     = errors.New("be at least 0.001 m across once scaled")
	ErrNoArea   = errors.New("have 3 or more points that are not in line, 0.001 m apart or more once scaled")
	ErrNoLength = errors.New("have 2 or more points, or 3 in a loop, 0.001 m apart or more once scaled")
	ErrCrossing = errors.New("not cross or touch itself")
)

// Cutter cuts shapes into pieces, reusing its memory. The zero Cutter is ready.
type Cutter struct {
	points  []geom.Vec2
	sweep   sweep
	ring    []corner
	corners cornerTree
	queue   []int // corners that may have an ear after them
	parts   []part
	pieces  []driver.Geometry
	last    Memo
}

// Cut returns the pieces of shape as placed by at, which must not be flat. They
// meet the driver's conditions, and are valid until the next call.
func (c *Cutter) Cut(shape geom.Shape, at geom.Affine) ([]driver.Geometry, error) {
	return c.Recut(&c.last, shape, at)
}

// Recut is [Cutter.Cut] for a shape that may come again at another scale. The memo changes no result.
func (c *Cutter) Recut(memo *Memo, shape geom.Shape, at geom.Affine) ([]driver.Geometry, error) {
	c.points, c.pieces = c.points[:0], c.pieces[:0]
	if err := checkExtent(shape, at); err != nil {
		return nil, err
	}
	var err error
	switch kind := shape.Kind(); kind {
	case geom.KindBox:
		err = c.cutBox(shape.Size(), at)
	case geom.KindCircle, geom.KindCapsule:
		err = c.cutRound(shape, at)
	case geom.KindPolygon:
		if shape.NumPoints() < memoPoints || !c.placeParts(memo, shape, at) {
			c.points = shape.AppendPoints(c.points[:0])
			err = c.cutPolygon(c.placed(at))
		}
	default:
		c.points = shape.AppendPoints(c.points)
		err = c.cutChain(c.placed(at), kind == geom.KindLoop)
	}
	if err != nil {
		return nil, err
	}
	return c.pieces, nil
}

// KeepsAngles reports whether at, to within rounding, only turns, mirrors, shifts
// and scales evenly.
func KeepsAngles(at geom.Affine) bool {
	width, height := at.X.Dot(at.X), at.Y.Dot(at.Y)
	return math.Abs(width-height)+math.Abs(at.X.Dot(at.Y)) <= 1e-9*width
}

func checkExtent(shape geom.Shape, at geom.Affine) error {
	size, bounds := shape.Size(), shape.Bounds().Transform(at)
	switch kind := shape.Kind(); {
	case kind == geom.KindNone:
		return ErrMissing
	case kind < geom.KindPolygon && (size.X <= 0 || size.Y <= 0):
		return ErrSize
	case max(-bounds.Min.X, -bounds.Min.Y, bounds.Max.X, bounds.Max.Y) <= Reach:
		return nil
	}
	return ErrHuge
}

// placed maps c.points and returns them.
func (c *Cutter) placed(at geom.Affine) []geom.Vec2 {
	for i, p := range c.points {
		c.points[i] = at.Apply(p)
	}
	return c.points
}

func (c *Cutter) cutBox(size geom.Vec2, at geom.Affine) error {
	if min(size.X*at.X.Len(), size.Y*at.Y.Len()) < driver.MinEdge {
		return ErrTiny
	}
	rect := geom.RectAround(geom.Vec2{}, size)
	if at.X.Y == 0 && at.Y.X == 0 {
		c.pieces = append(c.pieces, driver.BoxGeometry(rect.Transform(at)))
		return nil
	}
	corners := driver.BoxGeometry(rect).Points
	c.points = append(c.points, corners[:4]...)
	return c.cutPolygon(c.placed(at))
}

// cutRound takes a circle as a capsule whose ends coincide.
func (c *Cutter) cutRound(shape geom.Shape, at geom.Affine) error {
	radius := shape.Radius()
	end := shape.Size().Mul(0.5).Sub(geom.V(radius, radius))
	scaled := radius * min(at.X.Len(), at.Y.Len())
	switch a, b := at.Apply(end.Neg()), at.Apply(end); {
	case scaled < driver.MinEdge:
		return ErrTiny
	case !KeepsAngles(at):
		c.traceRound(end, radius)
		return c.cutPolygon(c.placed(at))
	case apart(a, b, driver.MinEdge):
		c.pieces = append(c.pieces, driver.CapsuleGeometry(a, b, scaled))
	default:
		c.pieces = append(c.pieces, driver.CircleGeometry(at.Origin, scaled))
	}
	return nil
}

// traceRound fills c.points with two half circles, about end and its opposite.
func (c *Cutter) traceRound(end geom.Vec2, radius float64) {
	start := end.Angle() - math.Pi/2
	for _, side := range [...]float64{1, -1} {
		for i := range roundPoints/2 + 1 {
			spoke := geom.V(radius, 0).Rotate(start + 2*math.Pi*float64(i)/roundPoints)
			c.points = append(c.points, end.Add(spoke).Mul(side))
		}
	}
}

func (c *Cutter) cutChain(points []geom.Vec2, closed bool) error {
	points = weld(points, closed, driver.MinEdge)
	links := len(points) - 1
	if links < 1 || closed && links < 2 {
		return ErrNoLength
	}
	if closed {
		links++
	}
	for i := range links {
		c.pieces = append(c.pieces, driver.LinkGeometry(points, i, closed))
	}
	return nil
}

func apart(a, b geom.Vec2, gap float64) bool { return a.Sub(b).Len() >= gap }

// weld drops, in place, the points that are closer than gap to the one before.
func weld(points []geom.Vec2, closed bool, gap float64) []geom.Vec2 {
	kept := points[:0]
	for _, p := range points {
		if len(kept) == 0 || apart(kept[len(kept)-1], p, gap) {
			kept = append(kept, p)
		}
	}
	for closed && len(kept) > 1 && !apart(kept[len(kept)-1], kept[0], gap) {
		kept = kept[:len(kept)-1]
	}
	return kept
}
