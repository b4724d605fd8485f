package soft

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// pixel is a premultiplied colour with each channel in a 16-bit lane, so that one
// multiplication scales all four. From the low end: red, blue, green, alpha.
type pixel uint64

const (
	laneOnes   pixel = 0x0001_0001_0001_0001
	laneMask         = 0xff * laneOnes
	colorLanes pixel = 0x0000_00ff_00ff_00ff
	white            = laneMask
	// whole is the weight of 1 in scale and mix.
	whole = 256
)

func pack(c color.RGBA) pixel {
	return pixel(c.R) | pixel(c.B)<<16 | pixel(c.G)<<32 | pixel(c.A)<<48
}

func load(from []byte) pixel {
	v := pixel(binary.LittleEndian.Uint32(from))
	return (v | v<<24) & laneMask
}

func (p pixel) store(to []byte) { binary.LittleEndian.PutUint32(to, uint32(p|p>>24)) }

func (p pixel) alpha() pixel { return p >> 48 }

// scale multiplies by weight/256.
func (p pixel) scale(weight pixel) pixel { return (p*weight + 128*laneOnes) >> 8 & laneMask }

// mix goes weight/256 of the way from p to o.
func (p pixel) mix(o, weight pixel) pixel {
	return (p*(whole-weight) + o*weight + 128*laneOnes) >> 8 & laneMask
}

// over255 divides each lane by 255, rounded.
func (p pixel) over255() pixel {
	p += 128 * laneOnes
	return (p + p>>8&laneMask) >> 8 & laneMask
}

// times multiplies channel by channel.
func (p pixel) times(o pixel) pixel {
	const r, b, g = 0xff, 0xff << 16, 0xff << 32
	return (p&r*(o&r) | p&b*(o>>16&r) | p&g*(o>>32&r) | p&^colorLanes*o.alpha()).over255()
}

// plus adds, stopping at 255.
func (p pixel) plus(o pixel) pixel {
	sum := p + o
	return (sum | sum>>8&laneOnes*0xff) & laneMask
}

func (p pixel) blendOver(under pixel, mode driver.Blend) pixel {
	switch mode {
	case driver.BlendAdd:
		return under.plus(p & colorLanes)
	case driver.BlendMultiply:
		// In two terms, since the factor passes 1 where a light map's colour exceeds its alpha.
		return under.times(p).plus((under*(255-p.alpha())).over255())&colorLanes | under&^colorLanes
	default:
		return p.plus((under * (255 - p.alpha())).over255())
	}
}

// row returns the pixels of m's row y from left up to right.
func row(m *image.RGBA, y, left, right int) []byte {
	start := m.PixOffset(left, y)
	return m.Pix[start : start+4*(right-left)]
}

// The loops over pixels are exempt from the race detector, which would slow them
// tenfold. They touch only a backend's own images, and a race on the backend
// still shows on its other fields.
//
//go:norace
func blendRun(run []byte, source pixel, mode driver.Blend) {
	if mode == driver.BlendAlpha && source.alpha() == 255 {
		for ; len(run) >= 4; run = run[4:] {
			source.store(run)
		}
		return
	}
	for ; len(run) >= 4; run = run[4:] {
		source.blendOver(load(run), mode).store(run)
	}
}

//go:norace
func fillRect(m *image.RGBA, r image.Rectangle, value pixel) {
	if r.Empty() {
		return
	}
	first := row(m, r.Min.Y, r.Min.X, r.Max.X)
	for i := 0; i < len(first); i += 4 {
		value.store(first[i:])
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		copy(row(m, y, r.Min.X, r.Max.X), first)
	}
}

func paste(to *image.RGBA, at image.Point, from *image.RGBA) {
	r := from.Rect
	for y := range r.Dy() {
		copy(row(to, at.Y+y, at.X, at.X+r.Dx()), row(from, r.Min.Y+y, r.Min.X, r.Max.X))
	}
}
