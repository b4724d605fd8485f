package rendertest

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A pixel whose centre is nearer an edge than this may have any coverage.
const (
	smoothBand = 0.75 // just over half a pixel's diagonal
	hardBand   = 0.15
)

// ovalThinning is the share of its width that an outline may lose along a stretched
// curve, as [driver.Instance] allows. The cases stretch by less than 2 to 1.
const ovalThinning = 0.1

// figure is the edge of an area, or the middle of a line, as straight pieces.
type figure struct {
	points []geom.Vec2 // a closed figure repeats its first
	area   bool
	// thickness is that of an area's bounds where they are thinnest.
	thickness float64
	// oval is whether it has curves that are stretched unevenly.
	oval bool
}

// trace places an instance's shape, and reports whether it draws anything.
func trace(in *driver.Instance, table []driver.Point, place geom.Affine) (f figure, ok bool) {
	low, high := in.Min.Vec2(), in.Max.Vec2()
	size := high.Sub(low)
	if _, ok := place.Inverse(); !ok || !size.Finite() {
		return figure{}, false
	}
	switch roundest := min(size.X, size.Y) / 2; in.Kind {
	case driver.KindBox:
		f.points = roundedBox(low, high, min(float64(in.Corner), roundest))
	case driver.KindCircle, driver.KindCapsule:
		f.points = roundedBox(low, high, roundest)
	case driver.KindLine:
		f.points = []geom.Vec2{low, high}
	case driver.KindPolygon, driver.KindChain, driver.KindLoop:
		if uint64(in.FirstPoint)+uint64(in.PointCount) <= uint64(len(table)) {
			for _, point := range table[in.FirstPoint:][:in.PointCount] {
				f.points = append(f.points, point.Vec2())
			}
		}
	}
	f.area = in.Kind <= driver.KindPolygon
	if len(f.points) < 2 || f.area && min(size.X, size.Y) <= 0 {
		return figure{}, false
	}
	if f.area || in.Kind == driver.KindLoop {
		f.points = append(f.points, f.points[0])
	}
	for i, point := range f.points {
		f.points[i] = place.Apply(point)
	}
	across, up := place.X.Mul(size.X), place.Y.Mul(size.Y)
	f.thickness = math.Abs(across.Cross(up)) / max(across.Len(), up.Len())
	curved := in.Kind == driver.KindCircle || in.Kind == driver.KindCapsule || in.Kind == driver.KindBox && in.Corner > 0
	f.oval = curved && place.X.Dot(place.X)+place.Y.Dot(place.Y) > 2.01*math.Abs(place.Det())
	return f, true
}

func roundedBox(low, high geom.Vec2, radius float64) (points []geom.Vec2) {
	const pieces = 12 // of a quarter circle, which is then good to 0.2% of its radius
	inner := geom.Rect{Min: low, Max: high}.Grow(-radius)
	for quarter, center := range []geom.Vec2{inner.Max, {X: inner.Min.X, Y: inner.Max.Y}, inner.Min, {X: inner.Max.X, Y: inner.Min.Y}} {
		for i := 0; i == 0 || i <= pieces && radius > 0; i++ {
			points = append(points, center.Add(geom.V(radius, 0).Rotate((float64(quarter)+float64(i)/pieces)*math.Pi/2)))
		}
	}
	return points
}

func (f *figure) bounds() geom.Rect {
	bounds := geom.Rect{Min: f.points[0], Max: f.points[0]}
	for _, point := range f.points {
		bounds = bounds.Union(geom.Rect{Min: point, Max: point})
	}
	return bounds
}

// distance returns how far a point is from the figure; it is negative inside an area.
func (f *figure) distance(at geom.Vec2) float64 {
	nearest, inside, from := math.Inf(1), false, f.points[0]
	for _, to := range f.points[1:] {
		along, gap := to.Sub(from), at.Sub(from)
		if (from.Y > at.Y) != (to.Y > at.Y) && gap.X < along.X*gap.Y/along.Y {
			inside = !inside
		}
		if length := along.Dot(along); length > 0 {
			gap = gap.Sub(along.Mul(clamp(gap.Dot(along)/length, 1)))
		}
		nearest, from = min(nearest, gap.Dot(gap)), to
	}
	if f.area && inside {
		return -math.Sqrt(nearest)
	}
	return math.Sqrt(nearest)
}

// coverage bounds how much of the pixel at a point is painted, for a stroke in pixels.
func (f *figure) coverage(at geom.Vec2, stroke float64, hard bool) share {
	outside, band, thinning := f.distance(at), smoothBand, 0.0
	if hard {
		band = hardBand
	}
	switch {
	case !f.area:
		outside -= max(stroke, 1) / 2
	case f.thickness < 1:
		band += 0.5 // it is widened to a pixel
	case stroke > 0:
		if inner := -outside - max(stroke, 1); inner > outside {
			outside = inner
			if f.oval {
				thinning = stroke * ovalThinning
			}
		}
	}
	switch {
	case outside > band:
		return share{0, 0}
	case outside < -band-thinning:
		return share{1, 1}
	default:
		return share{0, 1}
	}
}

// reach returns how far a ray gets: to where it leaves an area, or meets a line.
func (f *figure) reach(origin, direction geom.Vec2) float64 {
	var crossings []float64
	for i, to := range f.points[1:] {
		a, b := f.points[i].Sub(origin), to.Sub(origin)
		if sideA, sideB := direction.Cross(a), direction.Cross(b); (sideA > 0) != (sideB > 0) {
			if t := direction.Dot(a.Lerp(b, sideA/(sideA-sideB))); t > 0 {
				crossings = append(crossings, t)
			}
		}
	}
	slices.Sort(crossings)
	switch holdsOrigin := len(crossings)%2 == 1; {
	case len(crossings) == 0, f.area && holdsOrigin:
		return math.Inf(1)
	case f.area:
		return crossings[1]
	default:
		return crossings[0]
	}
}
