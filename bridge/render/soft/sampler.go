package soft

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// nearestBias settles which texel is nearest where a pixel's centre lies between two,
// unless a hard-edged figure's nudge has.
const nearestBias = 1.0 / 256

// sampler reads an instance's region of a texture.
type sampler struct {
	pix    []byte
	stride int
	// toTexels maps target pixels to the texture, with texel centres at whole numbers.
	toTexels geom.Affine
	// centers bounds the centres of the region's texels.
	centers geom.Rect
	nearest bool

	ripple  driver.Ripple
	rippled bool
	figure  *figure
}

func newSampler(texture *image.RGBA, in *driver.Instance, f *figure, stage *raster.Stage, ripple driver.Ripple) sampler {
	region := geom.Rect{Max: vec(texture.Rect.Max)}
	last := region.Max.Sub(geom.V(1, 1))
	if r := in.Region; r.Width > 0 && r.Height > 0 {
		region.Min = geom.V(float64(r.X), float64(r.Y))
		region.Max = region.Min.Add(geom.V(float64(r.Width), float64(r.Height)))
	}
	fromRegion := scaling(region.Size().Mul(0.5))
	fromRegion.Origin = region.Center().Sub(geom.V(0.5, 0.5))
	toTexels, nearest := fromRegion.Mul(f.ToRegion(in.Flags, stage)), in.Flags&driver.Nearest != 0
	switch {
	case nearest && f.Hard:
		toTexels.Origin = toTexels.Apply(geom.V(f.nudge, f.nudge))
	case nearest:
		toTexels.Origin = toTexels.Origin.Add(geom.V(nearestBias, nearestBias))
	}
	return sampler{
		pix:      texture.Pix,
		stride:   texture.Stride,
		toTexels: toTexels,
		centers: geom.Rect{
			Min: geom.V(min(region.Min.X, last.X), min(region.Min.Y, last.Y)),
			Max: geom.V(min(region.Max.X-1, last.X), min(region.Max.Y-1, last.Y)),
		},
		nearest: nearest,
		ripple:  ripple,
		rippled: ripple.Amplitude != 0 && ripple.Wavelength > 0,
		figure:  f,
	}
}

func vec(p image.Point) geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

func scaling(by geom.Vec2) geom.Affine { return geom.Affine{X: geom.V(by.X, 0), Y: geom.V(0, by.Y)} }

//go:norace
func (s *sampler) sample(at geom.Vec2) pixel {
	if s.rippled {
		at = at.Add(s.shift(at))
	}
	texel := s.toTexels.Apply(at)
	x, y := clamp(texel.X, s.centers.Min.X, s.centers.Max.X), clamp(texel.Y, s.centers.Min.Y, s.centers.Max.Y)
	if s.nearest {
		return load(s.pix[int(y+0.5)*s.stride+int(x+0.5)*4:])
	}
	fixedX, fixedY := int(x*whole+0.5), int(y*whole+0.5)
	offset, right := fixedY>>8*s.stride+fixedX>>8*4, pixel(fixedX&0xff)
	value := mixWithNext(s.pix[offset:], right)
	if down := pixel(fixedY & 0xff); down != 0 {
		value = value.mix(mixWithNext(s.pix[offset+s.stride:], right), down)
	}
	return value
}

// magnifiesRows reports whether each row of pixels reads one pair of texel rows,
// and lingers on their texels, as it does for a light map.
func (s *sampler) magnifiesRows() bool {
	return !s.rippled && !s.nearest && s.toTexels.X.Y == 0 && math.Abs(s.toTexels.X.X) <= 1
}

// paintRow paints a run for which magnifiesRows holds, mixing the two rows once for each texel.
//
//go:norace
func (s *sampler) paintRow(run []byte, at geom.Vec2, tint pixel, blend driver.Blend) {
	start := s.toTexels.Apply(at)
	fixedY := int(clamp(start.Y, s.centers.Min.Y, s.centers.Max.Y)*whole + 0.5)
	upper, lower, down := s.pix[fixedY>>8*s.stride:], s.pix[(fixedY+0xff)>>8*s.stride:], pixel(fixedY&0xff)
	low, high, step := s.centers.Min.X, s.centers.Max.X, s.toTexels.X.X
	var left, right pixel
	for x, loaded := start.X, -1; len(run) >= 4; run, x = run[4:], x+step {
		fixedX := int(clamp(x, low, high)*whole + 0.5)
		if column := fixedX >> 8; column != loaded {
			next := min(column+1, int(high))
			left, right = load(upper[4*column:]).mix(load(lower[4*column:]), down), load(upper[4*next:]).mix(load(lower[4*next:]), down)
			loaded = column
		}
		source := left.mix(right, pixel(fixedX&0xff))
		if tint != white {
			source = source.times(tint)
		}
		source.blendOver(load(run), blend).store(run)
	}
}

//go:norace
func mixWithNext(texels []byte, weight pixel) pixel {
	if weight == 0 {
		return load(texels)
	}
	return load(texels).mix(load(texels[4:]), weight)
}

// shift is the formula of [driver.Ripple], in pixels.
//
//go:norace
func (s *sampler) shift(at geom.Vec2) geom.Vec2 {
	f, wavelength, phase := s.figure, float64(s.ripple.Wavelength), float64(s.ripple.Phase)
	p := f.ToOwn.Apply(at)
	depth := (f.Half.Y - p.Y) / wavelength
	swell := sine(1.3*(p.X+f.Center.X)/wavelength + 1.7*depth + phase)
	shift := geom.V(sine(2*math.Pi*depth+swell-2*phase), 0.3*swell)
	return f.ToPixels.ApplyVector(shift.Mul(float64(s.ripple.Amplitude) * clamp(depth, 0, 1)))
}

// sine is a polynomial, several times faster than math.Sin and good to 1e-4.
func sine(angle float64) float64 {
	turns := angle * (1 / (2 * math.Pi))
	turns -= math.Floor(turns + 0.25)
	x := (0.25 - math.Abs(turns-0.25)) * (2 * math.Pi) // folded into ±π/2
	return x * (0.9996949 + x*x*(-0.16567+x*x*0.0075134))
}

// clamp gives low for NaN, so its result is safe to index with.
func clamp(v, low, high float64) float64 {
	if v > high {
		return high
	}
	if v > low {
		return v
	}
	return low
}
