package rendertest

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// step is one level of a stored channel. Each write may round by that much.
	step = 1.0 / 255
	// finalSlack covers the rounding of colours on their way in.
	finalSlack = 1.5 * step
	alpha      = 3
)

// tone is a premultiplied colour, with channels from 0 to 1.
type tone [4]float64

func premultiplied(c color.NRGBA) tone {
	a := float64(c.A) * step
	return tone{float64(c.R) * step * a, float64(c.G) * step * a, float64(c.B) * step * a, a}
}

func toneOf(c color.RGBA) tone {
	return tone{float64(c.R) * step, float64(c.G) * step, float64(c.B) * step, float64(c.A) * step}
}

// share bounds a fraction, such as a pixel's coverage.
type share struct{ least, most float64 }

// shade bounds the colours that a pixel may have.
type shade struct{ least, most tone }

func exactly(t tone) shade { return shade{t, t} }

func (s shade) String() string {
	channels := make([]string, len(s.least))
	for c := range channels {
		least, most := math.Ceil(255*(s.least[c]-finalSlack)), math.Floor(255*(s.most[c]+finalSlack))
		channels[c] = fmt.Sprintf("%d-%d", int(max(least, 0)), int(min(most, 255)))
	}
	return "{" + strings.Join(channels, " ") + "}"
}

// miss returns how far outside the bounds got is, or 0.
func (s shade) miss(got color.RGBA) (worst float64) {
	for c, value := range toneOf(got) {
		worst = max(worst, s.least[c]-value-finalSlack, value-s.most[c]-finalSlack)
	}
	return worst
}

func (s shade) admits(got color.RGBA) bool { return s.miss(got) == 0 }

func (s shade) or(other shade) shade {
	for c := range s.least {
		s.least[c], s.most[c] = min(s.least[c], other.least[c]), max(s.most[c], other.most[c])
	}
	return s
}

func (s shade) times(t tone) shade {
	for c := range t {
		s.least[c], s.most[c] = s.least[c]*t[c], s.most[c]*t[c]
	}
	return s
}

func (s shade) mix(other shade, t float64) shade {
	for c := range s.least {
		s.least[c] += (other.least[c] - s.least[c]) * t
		s.most[c] += (other.most[c] - s.most[c]) * t
	}
	return s
}

// stored allows for rounding to eight bits, and for clipping.
func (s shade) stored() shade {
	for c := range s.least {
		s.least[c], s.most[c] = clamp(s.least[c]-step, 1), clamp(s.most[c]+step, 1)
	}
	return s
}

// under returns s with source blended over it. Each formula is linear in the
// coverage, so its extremes lie at the coverage's.
func (s shade) under(source shade, coverage share, mode driver.Blend) shade {
	at := func(k float64) shade {
		return shade{blend(mode, source.least, source.most[alpha], k, s.least), blend(mode, source.most, source.least[alpha], k, s.most)}
	}
	return at(coverage.least).or(at(coverage.most)).stored()
}

// blend is the formulas of [driver.Blend], for a source of opacity a and coverage k.
func blend(mode driver.Blend, source tone, a, k float64, d tone) tone {
	for c := range d {
		switch s := source[c] * k; {
		case mode == driver.BlendAlpha:
			d[c] = s + d[c]*(1-a*k)
		case c == alpha:
		case mode == driver.BlendAdd:
			d[c] += s
		default:
			d[c] *= s + 1 - a*k
		}
	}
	return d
}

// clamp keeps v from 0 to high.
func clamp(v, high float64) float64 { return min(max(v, 0), high) }

// cell is one pixel of the model, with what last changed it.
type cell struct {
	shade
	cause func() string
}

// sheet is the model of the screen or of a texture. Its rows count from the bottom.
type sheet struct {
	width, height int
	cells         []cell
	mipmapped     bool
	halved        *sheet // its first mipmap, once a pass has needed it
}

func newSheet(width, height int, fill tone) *sheet {
	blank := cell{exactly(fill), func() string { return "nothing" }}
	return &sheet{width: width, height: height, cells: slices.Repeat([]cell{blank}, width*height)}
}

func (s *sheet) at(x, y int) *cell { return &s.cells[y*s.width+x] }

// paste copies pixels, with their top left at a point counted from the sheet's.
func (s *sheet) paste(at image.Point, pixels *image.RGBA) {
	cause := func() string { return fmt.Sprintf("an upload of %s at %v", describeImage(pixels), at) }
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			texel := pixels.RGBAAt(pixels.Rect.Min.X+x, pixels.Rect.Min.Y+y)
			*s.at(at.X+x, s.height-1-at.Y-y) = cell{exactly(toneOf(texel)), cause}
		}
	}
}

// sample reads a region at uv, from (0, 0) at its bottom left to (1, 1).
func (s *sheet) sample(region driver.Region, uv geom.Vec2, nearest bool) shade {
	if region == (driver.Region{}) {
		region = driver.Region{Width: uint16(s.width), Height: uint16(s.height)}
	}
	width, height := float64(region.Width), float64(region.Height)
	texel := func(x, y float64) shade {
		bottom := s.height - int(region.Y) - int(region.Height)
		return s.at(int(region.X)+int(clamp(x, width-1)), bottom+int(clamp(y, height-1))).shade
	}
	filtered := func(dx, dy float64) shade {
		x, y := uv.X*width+dx, uv.Y*height+dy
		if nearest {
			return texel(x, y)
		}
		left, low := math.Floor(x-0.5), math.Floor(y-0.5)
		row := func(y float64) shade { return texel(left, y).mix(texel(left+1, y), x-0.5-left) }
		return row(low).mix(row(low+1), y-0.5-low)
	}
	const d = 1.0 / 128 // of a texel, for hardware that filters in fixed point
	return filtered(-d, -d).or(filtered(d, -d)).or(filtered(-d, d)).or(filtered(d, d))
}

// image shows the middle of each pixel's bounds.
func (s *sheet) image() *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, s.width, s.height))
	for i, pixel := range s.cells {
		offset := m.PixOffset(i%s.width, s.height-1-i/s.width)
		for c := range pixel.least {
			m.Pix[offset+c] = uint8(255*(pixel.least[c]+pixel.most[c])/2 + 0.5)
		}
	}
	return m
}
