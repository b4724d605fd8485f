package raster

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/slab"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// Rays is how many directions a light's shadows are cast in. Ray i leaves it at the angle 2π(i + 0.5)/Rays - π.
	Rays = 1024
	// Unblocked is how far a ray gets that meets no caster.
	Unblocked = 2

	raysPerRadian = Rays / (2 * math.Pi)
)

// Shadows holds how far each ray of one light gets, in radii. [driver.Light] says how to filter them.
type Shadows [Rays]float64

// Cast sets s to the shadows that some casters of a frame throw from a lamp.
func (s *Shadows) Cast(lamp *Lamp, casters []driver.Index, tables *driver.Tables, frame *driver.Frame) {
	for i := range s {
		s[i] = Unblocked
	}
	for _, index := range casters {
		if in, points, ok := tables.Lookup(frame, index); ok && !flat(&in.Local) {
			s.block(in, points, lamp.FromWorld.Mul(in.Placement(frame.Alpha)))
		}
	}
}

// block shortens the rays that cross an instance. toLamp maps its shape space to the lamp's.
//
//go:norace
func (s *Shadows) block(in *driver.Instance, points []driver.Point, toLamp geom.Affine) {
	toShape, ok := toLamp.Inverse()
	center, half := extent(in)
	if !ok || !half.Finite() {
		return
	}
	ends := [2]driver.Point{in.Min, in.Max}
	if in.Kind == driver.KindLine {
		points = ends[:]
	}
	first, last := 0, Rays-1
	middle := toLamp.Apply(center)
	radius := max(toLamp.ApplyVector(half).Len(), toLamp.ApplyVector(geom.V(half.X, -half.Y)).Len())
	if radius < middle.Len() {
		spread := math.Asin(radius / middle.Len())
		first = int((middle.Angle()+math.Pi-spread)*raysPerRadian) - 1
		last = int((middle.Angle() + math.Pi + spread) * raysPerRadian)
	}
	for i := first; i <= last; i++ {
		sin, cos := math.Sincos((float64(i&(Rays-1))+0.5)/raysPerRadian - math.Pi)
		r := ray{toShape.Origin, toShape.ApplyVector(geom.V(cos, sin))}
		var depth float64
		if points != nil {
			depth = r.throughEdges(points, in.Kind)
		} else {
			r.origin = r.origin.Sub(center)
			depth = r.throughBox(half, in.Kind != driver.KindBox)
		}
		if depth < s[i&(Rays-1)] {
			s[i&(Rays-1)] = depth
		}
	}
}

// ray is the points origin + t*direction of a shape's space, where t is in radii.
type ray struct{ origin, direction geom.Vec2 }

// throughBox returns where the ray leaves a box, or a capsule if rounded.
func (r ray) throughBox(half geom.Vec2, rounded bool) float64 {
	var radius float64
	var end geom.Vec2
	if rounded {
		radius = min(half.X, half.Y)
		end = half.Sub(geom.V(radius, radius))
		if end.X > 0 {
			half.X = end.X
		} else {
			half.Y = end.Y
		}
	}
	enter, leave := slab.Narrow(math.Inf(-1), math.Inf(1), r.origin.X, r.direction.X, half.X)
	enter, leave = slab.Narrow(enter, leave, r.origin.Y, r.direction.Y, half.Y)
	if enter > leave {
		enter, leave = math.Inf(1), math.Inf(-1)
	}
	if rounded {
		square := r.direction.Dot(r.direction)
		for _, center := range [2]geom.Vec2{end, end.Neg()} {
			offset := center.Sub(r.origin)
			miss := offset.Cross(r.direction)
			if chord := radius*radius*square - miss*miss; chord > 0 {
				middle, reach := offset.Dot(r.direction)/square, math.Sqrt(chord)/square
				enter, leave = min(enter, middle-reach), max(leave, middle+reach)
			}
		}
	}
	if enter > 0 && enter <= leave {
		return leave
	}
	return Unblocked
}

// throughEdges returns where the ray first leaves a polygon or crosses a line.
//
//go:norace
func (r ray) throughEdges(points []driver.Point, kind driver.Kind) float64 {
	from := points[len(points)-1].Vec2().Sub(r.origin)
	if kind == driver.KindChain || kind == driver.KindLine {
		from, points = points[0].Vec2().Sub(r.origin), points[1:]
	}
	first, second, inside := float64(Unblocked), float64(Unblocked), false
	for _, point := range points {
		to := point.Vec2().Sub(r.origin)
		if a, b := r.direction.Cross(from), r.direction.Cross(to); (a > 0) != (b > 0) {
			if t := from.Cross(to) / (b - a); t > 0 {
				first, second, inside = min(first, t), min(second, max(first, t)), !inside
			}
		}
		from = to
	}
	switch {
	case kind != driver.KindPolygon:
		return first
	case inside:
		return Unblocked
	default:
		return second
	}
}
