package soft

import (
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	raysPerRadian = raster.Rays / (2 * math.Pi)
	// rayMask wraps a ray's number around the circle.
	rayMask = raster.Rays - 1
)

// shadowMap holds the shadows of one light.
type shadowMap struct {
	depth raster.Shadows
	// nearest and farthest bound the depths within the blur's reach of each ray,
	// so that most pixels need no filtering.
	nearest, farthest [raster.Rays]float64
	// closest is the least of all depths.
	closest float64
}

// shine adds lamp, shadowed by the map, to target.
//
//go:norace
func (m *shadowMap) shine(target *image.RGBA, lamp *raster.Lamp) {
	blur, margin := float64(lamp.Blur), float64(lamp.Pixel)/2
	beforeFade := 1 / (1 + blur/raysPerRadian)
	m.summarise(int(math.Ceil(blur)))
	color, intensity := pack(lamp.Color)&colorLanes, float64(lamp.Intensity)
	unshadowed := max(m.closest-margin, 0) * beforeFade
	bounds, step := lamp.Bounds, lamp.FromPixels.X
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		p := lamp.FromPixels.Apply(geom.V(float64(bounds.Min.X)+0.5, float64(y)+0.5))
		for run := row(target, y, bounds.Min.X, bounds.Max.X); len(run) >= 4; run, p = run[4:], p.Add(step) {
			square := p.Dot(p)
			if square >= 1 {
				continue
			}
			// This is 1/(1 + x) of driver.Light's formula, with one division.
			dark := (1 + 16*square) / (1 + 16*square + intensity*(1-square)*(1-square))
			strength := 1 - dark*dark*dark
			if square > unshadowed*unshadowed {
				distance, position := math.Sqrt(square), rayPosition(p)
				ray := int(position) & rayMask
				if distance >= m.farthest[ray]+margin {
					continue
				}
				if distance > (m.nearest[ray]-margin)*beforeFade {
					strength *= m.filter(position, distance, blur, margin)
				}
			}
			under := load(run)
			(under + color.scale(pixel(int(strength*whole+0.5))).times(white-under)).store(run)
		}
	}
}

//go:norace
func (m *shadowMap) summarise(reach int) {
	if m.closest = slices.Min(m.depth[:]); m.closest == raster.Unblocked {
		reach = 0
	}
	for i := range m.depth {
		nearest, farthest := m.depth[i], m.depth[i]
		for j := i - reach; j <= i+reach; j++ {
			nearest, farthest = min(nearest, m.depth[j&rayMask]), max(farthest, m.depth[j&rayMask])
		}
		m.nearest[i], m.farthest[i] = nearest, farthest
	}
}

// filter returns the share of the rays around position that get as far as distance.
//
//go:norace
func (m *shadowMap) filter(position, distance, blur, margin float64) float64 {
	// A shadow fades in over as long as it is blurred, which hides the steps between rays.
	perFade := 1 / (2*margin + distance*blur/raysPerRadian)
	var lit, total float64
	for ray := int(math.Ceil(position - 0.5 - blur)); float64(ray) < position-0.5+blur; ray++ {
		weight := blur - math.Abs(float64(ray)+0.5-position)
		lit += weight * clamp((m.depth[ray&rayMask]+margin-distance)*perFade, 0, 1)
		total += weight
	}
	return lit / total
}

// rayPosition returns the direction of p, from 0 to Rays. Its arctangent is a
// polynomial, several times faster than math.Atan2 and good to a hundredth of a ray.
func rayPosition(p geom.Vec2) float64 {
	x, y := math.Abs(p.X), math.Abs(p.Y)
	steep := y > x
	if steep {
		x, y = y, x
	}
	ratio := y / x
	square := ratio * ratio
	angle := ratio * (0.999866 + square*(-0.3302995+square*(0.180141+square*(-0.085133+square*0.0208351))))
	if steep {
		angle = math.Pi/2 - angle
	}
	if p.X < 0 {
		angle = math.Pi - angle
	}
	return (math.Copysign(angle, p.Y) + math.Pi) * raysPerRadian
}
