package soft

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// figure adds what walking a figure's rows needs. The arithmetic is that of the shaders in package opengl.
type figure struct {
	raster.Figure
	kind         driver.Kind
	nudge        float64 // of its samples from the centres of pixels
	pixelsPerOwn geom.Vec2
	farthest     float64 // pixels from the middle to the farthest corner
	// trust is the share of a distance that is sure to be free of edges. It is
	// under 1 where curves are stretched, since their distance is an estimate.
	trust float64
}

// place sets the figure from an instance, and reports whether it can be drawn.
func (f *figure) place(in *driver.Instance, alpha float64, stage *raster.Stage) bool {
	if !f.Place(in, alpha, stage) {
		return false
	}
	f.kind, f.nudge, f.trust = in.Kind, 0, 1
	if f.Hard {
		f.nudge = raster.Nudge
	}
	f.pixelsPerOwn = geom.V(1/f.OwnPerPixel.X, 1/f.OwnPerPixel.Y)
	x, y := f.ToPixels.X, f.ToPixels.Y
	if f.Corner > 0 { // the short axis of the unit circle's image, over the long one
		turning, mirroring := geom.V(x.X+y.Y, x.Y-y.X).Len(), geom.V(x.X-y.Y, x.Y+y.X).Len()
		f.trust = math.Abs(turning-mirroring) / (turning + mirroring)
	}
	x, y = x.Mul(f.Half.X), y.Mul(f.Half.Y)
	f.farthest = max(x.Add(y).Len(), x.Sub(y).Len())
	return true
}

// boxDistance returns the signed distance in pixels from a rounded box.
//
//go:norace
func (f *figure) boxDistance(at geom.Vec2) float64 {
	offset := at.Sub(f.ToPixels.Origin)
	p := f.ToOwn.X.Mul(offset.X).Add(f.ToOwn.Y.Mul(offset.Y))
	beyond := geom.V(math.Abs(p.X)-f.Half.X, math.Abs(p.Y)-f.Half.Y)
	x, y := beyond.X*f.pixelsPerOwn.X, beyond.Y*f.pixelsPerOwn.Y
	distance := larger(x, y)
	if f.Corner == 0 && !f.Hard && math.Abs(x) < 0.5 && math.Abs(y) < 0.5 {
		// Both edges cut this pixel. Without this a tiny box flickers as it moves.
		distance = 0.5 - (0.5-x)*(0.5-y)
	}
	if q := geom.V(beyond.X+f.Corner, beyond.Y+f.Corner); f.Corner > 0 && q.X > 0 && q.Y > 0 {
		length, normal := q.Len(), geom.V(math.Copysign(q.X, p.X), math.Copysign(q.Y, p.Y))
		slope := geom.V(f.ToOwn.X.Dot(normal), f.ToOwn.Y.Dot(normal)).Len()
		distance = larger(distance, (length-f.Corner)*length/slope)
	}
	// The edges' lines alone would draw a sharply sheared corner out into a spike.
	if offset.Dot(offset) > f.farthest*f.farthest {
		return larger(distance, offset.Len()-f.farthest)
	}
	return distance
}

// larger is max without its costly care for NaN.
func larger(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// edge is a side of a polygon or a piece of a polyline, in pixels.
type edge struct {
	from, to geom.Vec2
	// perSquare is one over the squared length, or 0.
	perSquare float64
}

func (f *figure) appendEdges(edges []edge, points []driver.Point) []edge {
	from := f.Point(points[len(points)-1])
	if f.kind == driver.KindChain {
		from, points = f.Point(points[0]), points[1:]
	}
	for _, point := range points {
		e := edge{from: from, to: f.Point(point)}
		if along := e.to.Sub(e.from); along.Dot(along) > 0 {
			e.perSquare = 1 / along.Dot(along)
		}
		edges, from = append(edges, e), e.to
	}
	return edges
}

// edgeDistance returns the signed distance in pixels from a polygon or polyline, as
// if no edge were farther than limit. Edges holds all that come that near the row.
//
//go:norace
func (f *figure) edgeDistance(at geom.Vec2, edges []edge, limit float64) float64 {
	nearest, inside := limit*limit, false
	for i := range edges {
		e := &edges[i]
		along, offset := e.to.Sub(e.from), at.Sub(e.from)
		gap := offset.Sub(along.Mul(clamp(offset.Dot(along)*e.perSquare, 0, 1)))
		if square := gap.Dot(gap); square < nearest {
			nearest = square
		}
		if down := e.to.Y > at.Y; down != (e.from.Y > at.Y) && down == (along.Cross(offset) > 0) {
			inside = !inside
		}
	}
	if inside && f.kind == driver.KindPolygon {
		return -math.Sqrt(nearest)
	}
	return math.Sqrt(nearest) - f.LineHalf
}
