package render

import "math"

const (
	// maxCopies is how many a view shows along an axis. More could not be made out, so they are fewer and stretched.
	maxCopies = 512
	// sliver is the share of a pixel or a copy that is put down to rounding.
	sliver = 1e-3
)

// axis is one direction of a pattern: a border, the middle, and another border.
// Its places run the way in which the image's pixels count.
type axis struct {
	sign   float64    // from places to the shape's space, and back
	edges  [4]float64 // where the three parts start and end
	texels [4]int     // the same in the image
	period float64    // the length of a copy of the middle, or 0 if that is stretched
	origin float64    // where the first copy starts, which may be before the middle does
}

// strip is a column or a row of pieces.
type strip struct {
	low, high     float32
	texel, texels uint16
}

func newAxis(low, high float32, reversed bool, texel, texels uint16) axis {
	sign, start, end := 1.0, float64(low), float64(high)
	if reversed {
		sign, start, end = -1, -end, -start
	}
	first, last := int(texel), int(texel)+max(int(texels), 1)
	return axis{sign: sign, edges: [4]float64{start, start, end, end}, texels: [4]int{first, first, last, last}}
}

// setBorders takes their widths in pixels of a length, and returns that of the middle's pixels.
func (a *axis) setBorders(before, after int, pixel float64) float64 {
	a.edges[1], a.edges[2] = a.edges[0]+float64(before)*pixel, a.edges[3]-float64(after)*pixel
	a.texels[1], a.texels[2] = a.texels[0]+before, a.texels[3]-after
	return float64(a.texels[2]-a.texels[1]) * pixel
}

func (a *axis) repeat(period, offset float64, endless bool) {
	slid := math.Mod(offset*a.sign, period)
	if slid > 0 {
		slid -= period
	}
	if a.period, a.origin = period, a.edges[1]+slid; endless {
		a.edges = [4]float64{math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)}
	}
}

// crop keeps as many copies as a view from low to high of the shape's space can show, and reports whether it shows
// any of the axis. They are moved to the start, so a view that scrolls gets the same ones, with another shift.
func (a *axis) crop(low, high float64) (shift float64, seen bool) {
	from, to := min(low*a.sign, high*a.sign), max(low*a.sign, high*a.sign)
	if seen = to >= a.edges[0] && from <= a.edges[3]; !seen || a.period == 0 {
		return 0, seen
	}
	a.period *= math.Exp2(max(math.Ceil(math.Log2(min(to-from, max(a.edges[2]-a.edges[1], 0))/a.period/maxCopies)), 0))
	copies := func(place float64) float64 { return (place - a.origin) / a.period }
	start, end := math.Floor(copies(a.edges[1])), math.Ceil(copies(a.edges[2]))
	count := math.Ceil((to-from)/a.period+sliver) + 1
	if end-start <= count {
		return 0, true
	}
	first := min(max(math.Floor(copies(from)), start), end-count)
	shift = first * a.period
	for i := range a.edges {
		a.edges[i] -= shift
	}
	if first > start {
		a.edges[0], a.edges[1] = a.origin, a.origin
	}
	if first+count < end {
		a.edges[2], a.edges[3] = a.origin+count*a.period, a.origin+count*a.period
	}
	return shift * a.sign, true
}

// appendStrips cuts a cropped axis. A region has whole pixels, so where an end of
// the middle cuts through one, that pixel is a strip by itself.
func (a *axis) appendStrips(strips []strip) []strip {
	at, limit := a.edges[0], a.edges[2]
	add := func(texel, texelEnd int, end float64) {
		if end = min(end, limit); end > at && texelEnd > texel {
			from, to := float32(at*a.sign), float32(end*a.sign)
			strips, at = append(strips, strip{min(from, to), max(from, to), uint16(texel), uint16(texelEnd - texel)}), end
		}
	}
	base, width := a.texels[1], a.texels[2]-a.texels[1]
	add(a.texels[0], base, a.edges[1])
	if a.period == 0 {
		add(base, base+width, limit)
	} else {
		pixel := a.period / float64(width)
		for i := range int(min(math.Ceil((limit-a.origin)/a.period), 2*maxCopies)) {
			start := a.origin + float64(i)*a.period
			from, to := (at-start)/pixel, min((limit-start)/pixel, float64(width))
			first, last := min(max(int(math.Ceil(from-sliver)), 0), width), int(to+sliver)
			add(base+max(first-1, 0), base+first, start+float64(first)*pixel)
			add(base+first, base+last, start+float64(last)*pixel)
			if to-float64(last) > sliver {
				add(base+last, base+last+1, limit)
			}
		}
	}
	limit = a.edges[3]
	add(a.texels[2], a.texels[3], limit)
	return strips
}
