package driver

import (
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Mass says how a body resists being moved. The bridge works it out, by adding
// up [Geometry.Mass] or from an override, so it is the same on every backend.
type Mass struct {
	// Total is above 0 for a dynamic body.
	Total float64
	// Center is the centre of mass in the body's space.
	Center geom.Vec2
	// Inertia is about Center. Zero means that nothing changes the body's spin.
	Inertia float64
}

// Add returns the mass of m and other welded together. Adding to the zero Mass
// changes no bit.
func (m Mass) Add(other Mass) Mass {
	if m.Total == 0 {
		return other
	}
	total := m.Total + other.Total
	share, apart := other.Total/total, other.Center.Sub(m.Center)
	return Mass{
		Total:   total,
		Center:  m.Center.Add(apart.Mul(share)),
		Inertia: m.Inertia + other.Inertia + m.Total*share*apart.Dot(apart),
	}
}

// Mass returns the mass of g, without its skin, at a density in kg/m².
func (g *Geometry) Mass(density float64) Mass {
	radius := g.Radius
	disc := density * math.Pi * radius * radius
	switch g.Kind {
	case KindCircle:
		return Mass{disc, g.Points[0], disc * (0.5 * radius * radius)}
	case KindCapsule:
		length := g.Points[1].Sub(g.Points[0]).Len()
		shaft := density * 2 * radius * length
		// Each half disc has its own centre 4r/3π beyond its end of the shaft.
		ends := disc * (radius*radius/2 + length*length/4 + length*4*radius/(3*math.Pi))
		middle := g.Points[0].Lerp(g.Points[1], 0.5)
		return Mass{disc + shaft, middle, ends + shaft*(4*radius*radius+length*length)/12}
	case KindBox, KindPolygon:
		return polygonMass(g.Points[:g.Count], density)
	default:
		return Mass{}
	}
}

// polygonMass sums a fan of triangles about the mean point. A box goes this way
// too, not by its closed form, and the order of the operations is deliberate:
// a centred box then weighs what it does in plain Box2D, to the last bit
// (except where the compiler fuses multiplies and adds, as it sees fit).
func polygonMass(points []geom.Vec2, density float64) Mass {
	const third = 1.0 / 3
	var hub, moment geom.Vec2
	for _, p := range points {
		hub = hub.Add(p)
	}
	hub = hub.Mul(1 / float64(len(points)))

	var area, spread float64
	for i, p := range points {
		a, b := p.Sub(hub), points[(i+1)%len(points)].Sub(hub)
		twiceArea := a.Cross(b)
		area += 0.5 * twiceArea
		// The conversions forbid fused multiply-add, which would keep the moments of
		// a symmetric shape from cancelling exactly.
		share := a.Add(b).Mul(0.5 * twiceArea * third)
		moment = moment.Add(geom.V(float64(share.X), float64(share.Y)))
		alongX, alongY := a.X*a.X+b.X*a.X+b.X*b.X, a.Y*a.Y+b.Y*a.Y+b.Y*b.Y
		spread += (0.25 * third * twiceArea) * (alongX + alongY)
	}
	mass, offset := density*area, moment.Mul(1/area)
	return Mass{mass, hub.Add(offset), density*spread - mass*offset.Dot(offset)}
}
