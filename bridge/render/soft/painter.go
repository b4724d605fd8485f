package soft

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/slab"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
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

func (p *painter) paint(in *driver.Instance, points []driver.Point, alpha float64) {
	f := &p.figure
	if !f.place(in, alpha, &p.stage) {
		return
	}
	bounds := f.Bounds()
	area := p.stage.Cover(bounds.Transform(f.ToPixels))
	if area.Empty() {
		return
	}
	p.color = pack(raster.Premultiply(in.Color))
	p.textured = p.texture != nil && in.Flags&driver.Textured != 0 && in.Kind != driver.KindLine
	if p.textured {
		p.sampler = newSampler(p.texture, in, f, &p.stage, p.ripple)
		if p.coarseness = 0; p.mipmaps != nil && !p.sampler.nearest {
			p.sampler, p.coarser, p.coarseness = p.mipmaps.choose(&p.sampler)
		}
	}
	if f.Watertight {
		p.paintQuad(area)
		return
	}
	p.edges = p.edges[:0]
	if points != nil {
		p.edges = f.appendEdges(p.edges, points)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start := f.ToOwn.Apply(geom.V(0.5, float64(y)+0.5))
		left, right := slab.Narrow(float64(area.Min.X), float64(area.Max.X-1), start.X, f.ToOwn.X.X, bounds.Max.X)
		left, right = slab.Narrow(left, right, start.Y, f.ToOwn.X.Y, bounds.Max.Y)
		if left <= right {
			p.paintRow(y, int(math.Ceil(left)), int(right)+1)
		}
	}
}

//go:norace
func (p *painter) paintRow(y, left, right int) {
	f := &p.figure
	middle := float64(y) + 0.5 + f.nudge
	// Looking further for edges gives longer runs, but more edges to test for each.
	limit := f.Outline + f.LineHalf + clamp(f.farthest/16, 1, 16)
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
		if f.Outline > 0 {
			coverage -= f.coverage(distance + f.Outline)
			clearance = min(clearance, math.Abs(distance+f.Outline))
			clearance -= (1 - f.trust) * f.Outline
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
	case f.Hard && distance < raster.HardBias, distance <= -0.5:
		return 1
	case !f.Hard && distance < 0.5:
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
