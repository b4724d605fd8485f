package rendertest

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	degree = math.Pi / 180
	// rays is how many directions a light's shadows are worked out in.
	rays   = 1440
	perRay = 2 * math.Pi / rays
	// The edge of a shadow is blurred by up to crispBlur + Softness*softBlur each way.
	crispBlur, softBlur = 0.75 * degree, 4 * degree
)

// shine applies the formula of [driver.Light].
func (p *passModel) shine(light driver.Light) {
	if shines := light.Radius > 0 && light.Intensity > 0 && light.Position.Finite(); !shines {
		return
	}
	toWorld, _ := p.View.Inverse()
	shadows, tint, cause := p.shadowsOf(light), premultiplied(light.Color), p.cause("light %+v", light)
	radius := float64(light.Radius)
	lit := geom.RectAround(light.Position, geom.V(2*radius, 2*radius)).Transform(p.View)
	p.each(lit, func(at geom.Vec2, pixel *cell) {
		offset := toWorld.Apply(at).Sub(light.Position)
		square := offset.Dot(offset) / (radius * radius)
		if square >= 1 {
			return
		}
		x := float64(light.Intensity) * (1 - square) * (1 - square) / (1 + 16*square)
		strength, seen := 1-1/((1+x)*(1+x)*(1+x)), shadows.passed(offset)
		for c := range alpha {
			pixel.least[c] += (1 - pixel.least[c]) * tint[c] * strength * seen.least
			pixel.most[c] += (1 - pixel.most[c]) * tint[c] * strength * seen.most
		}
		*pixel = cell{pixel.stored(), cause}
	})
}

// fan holds how far a light gets in each direction, in metres.
type fan struct {
	reach []float64 // nil without casters
	blur  float64   // in radians
	pixel float64   // in metres
}

func (p *passModel) shadowsOf(light driver.Light) fan {
	shadows := fan{blur: crispBlur + softBlur*float64(light.Softness), pixel: 1 / p.pixelsPerMeter()}
	for _, index := range light.Casters {
		in, points := p.lookUp(index)
		in.Corner = 0
		caster, ok := trace(&in, points, in.Placement(p.frame.Alpha))
		if !ok {
			continue
		}
		if shadows.reach == nil {
			shadows.reach = slices.Repeat([]float64{math.Inf(1)}, rays)
		}
		for i, reach := range shadows.reach {
			shadows.reach[i] = min(reach, caster.reach(light.Position, geom.V(1, 0).Rotate(float64(i)*perRay)))
		}
	}
	return shadows
}

// passed bounds the share of the light that arrives at an offset from it.
func (f fan) passed(offset geom.Vec2) share {
	if f.reach == nil {
		return share{1, 1}
	}
	distance := offset.Len()
	margin := f.pixel + distance*f.blur
	middle, spread := offset.Angle()+2*math.Pi, min(margin/distance, math.Pi)
	nearest, farthest := math.Inf(1), 0.0
	for i := int((middle - spread) / perRay); i <= int((middle+spread)/perRay)+1; i++ {
		nearest, farthest = min(nearest, f.reach[i%rays]), max(farthest, f.reach[i%rays])
	}
	switch {
	case distance < nearest-margin:
		return share{1, 1}
	case distance > farthest+margin:
		return share{0, 0}
	default:
		return share{0, 1}
	}
}
