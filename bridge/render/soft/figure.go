package soft

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// figure is an instance placed on a target. Its own space is shape space shifted
// so that the middle of the bounds is the origin. The arithmetic is that of the
// shaders in package opengl.
type figure struct {
	kind              driver.Kind
	center, half      geom.Vec2 // of the bounds, in shape space
	corner            float64
	hard              bool
	nudge             float64 // of its samples from the centres of pixels
	toPixels, toOwn   geom.Affine
	ownPerPixel       geom.Vec2 // how fast each own coordinate can change from pixel to pixel
	pixelsPerOwn      geom.Vec2
	outline, lineHalf float64 // in pixels; 0 where they do not apply
	farthest          float64 // pixels from the middle to the farthest corner
	// trust is the share of a distance that is sure to be free of edges. It is
	// under 1 where curves are stretched, since their distance is an estimate.
	trust float64
}

// place sets the figure from an instance, and reports whether it can be drawn.
func (f *figure) place(in *driver.Instance, toPixels geom.Affine, stage *raster.Stage) bool {
	stroke := float64(in.Stroke)
	if in.Flags&driver.PixelStroke == 0 {
		stroke *= stage.PixelsPerMeter
	}
	*f = figure{kind: in.Kind, hard: in.Flags&driver.HardEdges != 0, trust: 1}
	if f.hard {
		f.nudge = hardEdgeNudge
	}
	f.center, f.half = extent(in)
	toPixels.Origin = toPixels.Apply(f.center)
	if toPixels.Det() == 0 {
		return false
	}
	width := 1.0
	if stroke > width {
		width = stroke
	}
	switch in.Kind {
	case driver.KindLine:
		toPixels = f.becomeCapsule(toPixels, width/2)
	case driver.KindChain, driver.KindLoop:
		f.lineHalf = width / 2
	default:
		if stroke > 0 {
			f.outline = width
		}
		f.corner = cornerRadius(in, f.half)
		toPixels = widen(toPixels, f.half)
	}
	if stage.Snap && f.hard && in.Flags&driver.Nearest != 0 && in.Kind == driver.KindBox && !isWatertight(in) {
		toPixels.Origin = snapped(toPixels, f.half)
	}
	toOwn, ok := toPixels.Inverse()
	f.toPixels, f.toOwn = toPixels, toOwn
	f.ownPerPixel = geom.V(geom.V(toOwn.X.X, toOwn.Y.X).Len(), geom.V(toOwn.X.Y, toOwn.Y.Y).Len())
	f.pixelsPerOwn = geom.V(1/f.ownPerPixel.X, 1/f.ownPerPixel.Y)
	x, y := toPixels.X.Mul(f.half.X), toPixels.Y.Mul(f.half.Y)
	f.farthest = max(x.Add(y).Len(), x.Sub(y).Len())
	if f.corner > 0 {
		long, short := stretches(toPixels.X, toPixels.Y)
		f.trust = short / long
	}
	return ok && f.half.Finite()
}

// snapped returns where the middle of a box goes by [driver.Pass.Snap].
func snapped(toPixels geom.Affine, half geom.Vec2) geom.Vec2 {
	x, y, middle := toPixels.X.Mul(half.X), toPixels.Y.Mul(half.Y), toPixels.Origin
	reach := geom.V(math.Abs(x.X)+math.Abs(y.X), math.Abs(x.Y)+math.Abs(y.Y))
	whole := geom.V(math.Round(2*reach.X), math.Round(2*reach.Y)).Mul(0.5)
	lean := min(math.Abs(x.Y)+math.Abs(y.X), math.Abs(x.X)+math.Abs(y.Y))
	if lean+reach.Sub(whole).Len() < snapSlack {
		return geom.V(math.Ceil(middle.X-whole.X-0.5-hardEdgeNudge), math.Ceil(middle.Y-whole.Y-0.5-hardEdgeNudge)).Add(whole)
	}
	return middle
}

func extent(in *driver.Instance) (center, half geom.Vec2) {
	bounds := geom.Rect{Min: in.Min.Vec2(), Max: in.Max.Vec2()}
	return bounds.Center(), bounds.Size().Mul(0.5)
}

func cornerRadius(in *driver.Instance, half geom.Vec2) float64 {
	largest := min(half.X, half.Y)
	switch {
	case in.Kind == driver.KindCircle || in.Kind == driver.KindCapsule:
		return largest
	case in.Kind == driver.KindBox && in.Corner > 0:
		return min(float64(in.Corner), largest)
	default:
		return 0
	}
}

// becomeCapsule turns a line into a capsule whose own space is in pixels.
func (f *figure) becomeCapsule(toPixels geom.Affine, radius float64) geom.Affine {
	reach := toPixels.ApplyVector(f.half)
	along := geom.V(1, 0)
	if reach.Len() > 0 {
		along = reach.Unit()
	}
	f.half, f.corner = geom.V(reach.Len()+radius, radius), radius
	return geom.Affine{X: along, Y: along.Perp(), Origin: toPixels.Origin}
}

// stretches returns the half axes of the ellipse that the columns x and y make of the unit circle.
func stretches(x, y geom.Vec2) (long, short float64) {
	turning, mirroring := geom.V(x.X+y.Y, x.Y-y.X).Len(), geom.V(x.X-y.Y, x.Y+y.X).Len()
	long = (turning + mirroring) / 2
	return long, math.Abs(x.Cross(y)) / long
}

// widen stretches toPixels until bounds of the given half size are a pixel thick
// in every direction. Stretching along the principal axes leaves a sliver's length alone.
func widen(toPixels geom.Affine, half geom.Vec2) geom.Affine {
	x, y := toPixels.X.Mul(half.X), toPixels.Y.Mul(half.Y)
	long, short := stretches(x, y)
	if short >= 0.5 {
		return toPixels
	}
	sin, cos := math.Sincos(math.Atan2(2*(x.X*x.Y+y.X*y.Y), x.X*x.X+y.X*y.X-x.Y*x.Y-y.Y*y.Y) / 2)
	along, across := geom.V(cos, sin), geom.V(-sin, cos)
	stretch := func(v geom.Vec2) geom.Vec2 {
		return along.Mul(along.Dot(v) * max(0.5/long, 1)).Add(across.Mul(across.Dot(v) * 0.5 / short))
	}
	return geom.Affine{X: stretch(toPixels.X), Y: stretch(toPixels.Y), Origin: toPixels.Origin}
}

// padded returns the own-space half size beyond which no pixel is touched.
func (f *figure) padded() geom.Vec2 { return f.half.Add(f.ownPerPixel.Mul(f.lineHalf + 0.5)) }

// boxDistance returns the signed distance in pixels from a rounded box.
//
//go:norace
func (f *figure) boxDistance(at geom.Vec2) float64 {
	offset := at.Sub(f.toPixels.Origin)
	p := f.toOwn.X.Mul(offset.X).Add(f.toOwn.Y.Mul(offset.Y))
	beyond := geom.V(math.Abs(p.X)-f.half.X, math.Abs(p.Y)-f.half.Y)
	x, y := beyond.X*f.pixelsPerOwn.X, beyond.Y*f.pixelsPerOwn.Y
	distance := larger(x, y)
	if f.corner == 0 && !f.hard && math.Abs(x) < 0.5 && math.Abs(y) < 0.5 {
		// Both edges cut this pixel. Without this a tiny box flickers as it moves.
		distance = 0.5 - (0.5-x)*(0.5-y)
	}
	if q := geom.V(beyond.X+f.corner, beyond.Y+f.corner); f.corner > 0 && q.X > 0 && q.Y > 0 {
		length, normal := q.Len(), geom.V(math.Copysign(q.X, p.X), math.Copysign(q.Y, p.Y))
		slope := geom.V(f.toOwn.X.Dot(normal), f.toOwn.Y.Dot(normal)).Len()
		distance = larger(distance, (length-f.corner)*length/slope)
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
	place := func(p driver.Point) geom.Vec2 { return f.toPixels.Apply(p.Vec2().Sub(f.center)) }
	from := place(points[len(points)-1])
	if f.kind == driver.KindChain {
		from, points = place(points[0]), points[1:]
	}
	for _, point := range points {
		e := edge{from: from, to: place(point)}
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
	return math.Sqrt(nearest) - f.lineHalf
}
