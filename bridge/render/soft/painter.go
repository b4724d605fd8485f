package soft

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// hardEdgeBias grows hard-edged shapes, so that rounding cannot part neighbours.
	hardEdgeBias = 0.01
	// hardEdgeNudge is how far right of and below a pixel's centre they are sampled. That is
	// the top-left rule: an edge through centres gives those pixels to one side only.
	hardEdgeNudge = 2 * hardEdgeBias
	// snapSlack is how far, in pixels, a box may be from upright and whole, and still snap.
	snapSlack = 0.001
)

// painter draws instances on to a target.
type painter struct {
	target *image.RGBA
	stage  raster.Stage

	texture *image.RGBA
	mipmaps mipmaps
	blend   driver.Blend
	ripple  driver.Ripple

	figure         figure
	color          pixel
	textured       bool
	sampler        sampler
	coarser        sampler // of the next mipmap, which has a share of coarseness/256
	coarseness     pixel
	edges, nearRow []edge
}

func (p *painter) paint(in *driver.Instance, points []driver.Point, toPixels geom.Affine) {
	f := &p.figure
	if !f.place(in, toPixels, &p.stage) {
		return
	}
	padded := f.padded()
	area := p.stage.Cover(geom.Rect{Min: padded.Neg(), Max: padded}.Transform(f.toPixels))
	if area.Empty() {
		return
	}
	p.color = pack(raster.Premultiply(in.Color))
	p.textured = p.texture != nil && in.Flags&driver.Textured != 0 && in.Kind != driver.KindLine
	if p.textured {
		p.sampler = newSampler(p.texture, in, f, p.stage.Viewport, p.ripple)
		if p.coarseness = 0; p.mipmaps != nil && !p.sampler.nearest {
			p.sampler, p.coarser, p.coarseness = p.mipmaps.choose(&p.sampler)
		}
	}
	if isWatertight(in) {
		p.paintQuad(in, toPixels, area)
		return
	}
	p.edges = p.edges[:0]
	if points != nil {
		p.edges = f.appendEdges(p.edges, points)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start := f.toOwn.Apply(geom.V(0.5, float64(y)+0.5))
		left, right := narrow(float64(area.Min.X), float64(area.Max.X-1), start.X, f.toOwn.X.X, padded.X)
		left, right = narrow(left, right, start.Y, f.toOwn.X.Y, padded.Y)
		if left <= right {
			p.paintRow(y, int(math.Ceil(left)), int(right)+1)
		}
	}
}

// narrow returns the part of [from, to] where |start + slope*t| is at most half.
func narrow(from, to, start, slope, half float64) (float64, float64) {
	if slope == 0 {
		if math.Abs(start) > half {
			return math.Inf(1), math.Inf(-1)
		}
		return from, to
	}
	a, b := (-half-start)/slope, (half-start)/slope
	return max(from, min(a, b)), min(to, max(a, b))
}

//go:norace
func (p *painter) paintRow(y, left, right int) {
	f := &p.figure
	middle := float64(y) + 0.5 + f.nudge
	// Looking further for edges gives longer runs, but more edges to test for each.
	limit := f.outline + f.lineHalf + clamp(f.farthest/16, 1, 16)
	p.nearRow = p.nearRow[:0]
	for _, e := range p.edges {
		if min(e.from.Y, e.to.Y) < middle+limit && max(e.from.Y, e.to.Y) > middle-limit {
			p.nearRow = append(p.nearRow, e)
		}
	}
	for x := left; x < right; {
		at := geom.V(float64(x)+0.5+f.nudge, middle)
		var distance float64
		if len(p.edges) > 0 {
			distance = f.edgeDistance(at, p.nearRow, limit)
		} else {
			distance = f.boxDistance(at)
		}
		coverage, clearance := f.coverage(distance), math.Abs(distance)
		if f.outline > 0 {
			coverage -= f.coverage(distance + f.outline)
			clearance = min(clearance, math.Abs(distance+f.outline))
			clearance -= (1 - f.trust) * f.outline
		}
		// Coverage changes only within half a pixel of an edge.
		end := x + 1
		if same := clearance*f.trust - 0.5; same >= 1 {
			end += int(clamp(same, 0, float64(right-end)))
		}
		if coverage > 0 {
			p.paintRun(row(p.target, y, x, end), geom.V(float64(x)+0.5, float64(y)+0.5), pixel(coverage*whole+0.5))
		}
		x = end
	}
}

func (f *figure) coverage(distance float64) float64 {
	switch {
	case f.hard && distance < hardEdgeBias, distance <= -0.5:
		return 1
	case !f.hard && distance < 0.5:
		return 0.5 - distance
	default:
		return 0
	}
}

//go:norace
func (p *painter) paintRun(run []byte, at geom.Vec2, coverage pixel) {
	tint := p.color.scale(coverage)
	if !p.textured {
		blendRun(run, tint, p.blend)
		return
	}
	if p.coarseness == 0 && p.sampler.magnifiesRows() {
		p.sampler.paintRow(run, at, tint, p.blend)
		return
	}
	for ; len(run) >= 4; run, at.X = run[4:], at.X+1 {
		source := p.sampler.sample(at)
		if p.coarseness != 0 {
			source = source.mix(p.coarser.sample(at), p.coarseness)
		}
		if tint != white {
			source = source.times(tint)
		}
		source.blendOver(load(run), p.blend).store(run)
	}
}
