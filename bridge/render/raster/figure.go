package raster

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// HardBias is how far, in pixels, a hard-edged figure reaches beyond its edge, so that rounding cannot part neighbours.
	HardBias = 0.01
	// Nudge is how far right of and below a pixel's centre such a figure is sampled. That is
	// the top-left rule: an edge through centres gives those pixels to one side only.
	Nudge = 2 * HardBias
	// snapSlack is how far, in pixels, a box may be from upright and whole, and still snap.
	snapSlack = 0.001
	// flatSlack is about the sine of the widest angle that single precision can open between parallel axes.
	flatSlack = 1e-6
)

// Figure is an instance on a stage: a box with rounded corners, or else the instance's
// points. Circles, capsules and lines are such boxes. Its own space has the middle of the box at the origin.
//
// A pixel whose centre is d pixels outside it is covered by 0.5 - d, kept from 0 to 1. An outline
// takes away the coverage at d + Outline.
type Figure struct {
	// ToPixels and ToOwn are each other's inverse. They make a thin area a pixel thick.
	ToPixels, ToOwn geom.Affine
	// Center is the middle of the instance's bounds, in shape space.
	Center geom.Vec2
	// Half is half the box's size and Corner the radius of its corners, in its own space.
	Half   geom.Vec2
	Corner float64
	// OwnPerPixel is how fast each own coordinate can change from pixel to pixel.
	OwnPerPixel geom.Vec2
	// Outline is the width in pixels of an area's outline, and LineHalf half that of a chain or loop. Otherwise they are 0.
	Outline, LineHalf float64
	// Hard says that a pixel is covered wholly or not at all. See [HardBias] and [Nudge].
	Hard bool
	// Watertight says that it covers just the pixels whose nudged centres lie between its
	// Corners, which are in pixels, and only then set.
	Watertight bool
	Corners    [4]geom.Vec2
}

// Place sets f to an instance that [driver.Tables.Lookup] has found, at a frame's alpha.
// It reports whether there is anything to draw.
func (f *Figure) Place(in *driver.Instance, alpha float64, stage *Stage) bool {
	toPixels := stage.ToPixels.Mul(in.Placement(alpha))
	if flat(&in.Local) || toPixels.Det() == 0 {
		return false
	}
	*f = Figure{Hard: in.Flags&driver.HardEdges != 0}
	f.Watertight = f.Hard && in.Flags&driver.Watertight != 0 && in.Kind == driver.KindBox && in.Stroke == 0 && in.Corner == 0
	if f.Watertight {
		low, high := in.Min.Vec2(), in.Max.Vec2()
		f.Corners = [...]geom.Vec2{toPixels.Apply(low), toPixels.Apply(geom.V(high.X, low.Y)), toPixels.Apply(high), toPixels.Apply(geom.V(low.X, high.Y))}
	}
	f.Center, f.Half = extent(in)
	toPixels.Origin = toPixels.Apply(f.Center)
	stroke, width := float64(in.Stroke), 1.0
	if in.Flags&driver.PixelStroke == 0 {
		stroke *= stage.PixelsPerMeter
	}
	if stroke > width {
		width = stroke
	}
	switch in.Kind {
	case driver.KindLine:
		toPixels = f.becomeCapsule(toPixels, width/2)
	case driver.KindChain, driver.KindLoop:
		f.LineHalf = width / 2
	default:
		if stroke > 0 {
			f.Outline = width
		}
		f.Corner = cornerRadius(in, f.Half)
		toPixels = widen(toPixels, f.Half)
	}
	if stage.Snap && f.Hard && in.Flags&driver.Nearest != 0 && in.Kind == driver.KindBox && !f.Watertight {
		toPixels.Origin = snapped(toPixels, f.Half)
	}
	toOwn, ok := toPixels.Inverse()
	f.ToPixels, f.ToOwn = toPixels, toOwn
	f.OwnPerPixel = geom.V(geom.V(toOwn.X.X, toOwn.Y.X).Len(), geom.V(toOwn.X.Y, toOwn.Y.Y).Len())
	return ok && f.Half.Finite()
}

// flat reports whether a map leaves no area, but for rounding. opengl's shaders keep the same rule.
func flat(local *driver.Affine) bool {
	x, y := local.X.Vec2(), local.Y.Vec2()
	return math.Abs(x.Cross(y)) <= flatSlack*(math.Abs(x.X)+math.Abs(x.Y))*(math.Abs(y.X)+math.Abs(y.Y))
}

// Point returns where one of the instance's points lies, in pixels.
func (f *Figure) Point(p driver.Point) geom.Vec2 { return f.ToPixels.Apply(p.Vec2().Sub(f.Center)) }

// Bounds returns the part of its own space beyond which no pixel's centre is covered.
func (f *Figure) Bounds() geom.Rect {
	padded := f.Half.Add(f.OwnPerPixel.Mul(f.LineHalf + 0.5))
	return geom.Rect{Min: padded.Neg(), Max: padded}
}

// ToRegion maps pixels to the region of a texture that an instance with these flags
// shows, from (-1, -1) at the region's top left to (1, 1).
func (f *Figure) ToRegion(flags driver.Flags, stage *Stage) geom.Affine {
	scale, from := geom.V(perHalf(f.Half.X), -perHalf(f.Half.Y)), f.ToOwn
	if v := stage.Viewport; flags&driver.Projected != 0 {
		scale, from = geom.V(2/float64(v.Dx()), 2/float64(v.Dy())), geom.Identity()
		from.Origin = geom.V(float64(v.Min.X+v.Max.X), float64(v.Min.Y+v.Max.Y)).Mul(-0.5)
	}
	if flags&driver.FlipX != 0 {
		scale.X = -scale.X
	}
	if flags&driver.FlipY != 0 {
		scale.Y = -scale.Y
	}
	return geom.Affine{X: geom.V(scale.X, 0), Y: geom.V(0, scale.Y)}.Mul(from)
}

// perHalf is one over half a size, or 0 for a straight polyline's flat bounds.
func perHalf(half float64) float64 {
	if half > 0 {
		return 1 / half
	}
	return 0
}

// snapped returns where the middle of a box goes by [driver.Pass.Snap].
func snapped(toPixels geom.Affine, half geom.Vec2) geom.Vec2 {
	x, y, middle := toPixels.X.Mul(half.X), toPixels.Y.Mul(half.Y), toPixels.Origin
	reach := geom.V(math.Abs(x.X)+math.Abs(y.X), math.Abs(x.Y)+math.Abs(y.Y))
	whole := geom.V(math.Round(2*reach.X), math.Round(2*reach.Y)).Mul(0.5)
	lean := min(math.Abs(x.Y)+math.Abs(y.X), math.Abs(x.X)+math.Abs(y.Y))
	if lean+reach.Sub(whole).Len() < snapSlack {
		return geom.V(math.Ceil(middle.X-whole.X-0.5-Nudge), math.Ceil(middle.Y-whole.Y-0.5-Nudge)).Add(whole)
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
func (f *Figure) becomeCapsule(toPixels geom.Affine, radius float64) geom.Affine {
	reach := toPixels.ApplyVector(f.Half)
	along := geom.V(1, 0)
	if reach.Len() > 0 {
		along = reach.Unit()
	}
	f.Half, f.Corner = geom.V(reach.Len()+radius, radius), radius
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
