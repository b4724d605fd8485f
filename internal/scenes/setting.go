package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// waterLine is where the lake meets the showcase's deck.
const waterLine = -0.7

// setting spawns what surrounds the showcase's machine: a town at dusk, a lake and lamps.
type setting struct {
	w      *ecs.World
	random *rand.Rand
}

// scenery is a sprite of the main view that casts no shadow.
func (s setting) scenery(at geom.Vec2, shape geom.Shape, color render.Color, order int) {
	s.w.Spawn(transform.Transform{Position: at}, render.NoCasting{},
		render.Sprite{Shape: shape, Color: color, Order: order, Layers: mainLayer})
}

func (s setting) sky() {
	s.w.Spawn(ecs.Name("dusk"), render.Ambient{Color: render.Hex(duskLight)})
	for range 50 {
		at := geom.V(between(s.random, -36, 36), between(s.random, 15, 30))
		s.scenery(at, geom.Circle(between(s.random, 0.04, 0.09)), render.Hex(0xffffff), orderSky)
	}
}

// town is a skyline with a few windows lit.
func (s setting) town() {
	const reach, pitch = 42, 1.1
	for left := -float64(reach); left < reach; {
		columns, floors := 2+s.random.IntN(3), 4+s.random.IntN(8)
		size := geom.V(float64(columns), float64(floors)).Mul(pitch).Add(geom.V(0.6, 0.6))
		corner := geom.V(left, waterLine)
		s.scenery(corner.Add(size.Mul(0.5)), geom.Box(size.X, size.Y), render.Hex(skyline), orderSky)
		for range columns * floors / 7 {
			window := geom.V(float64(s.random.IntN(columns)), float64(s.random.IntN(floors))).Mul(pitch)
			s.scenery(corner.Add(window).Add(geom.V(0.85, 0.85)), geom.Box(0.3, 0.42), render.Hex(windowGlow), orderSky)
		}
		left += size.X + between(s.random, 0, 0.7)
	}
}

// lake returns the system that moves its ripples. They are kept in the component
// rather than left to the clock, so that a saved world loads as the same picture.
func (s setting) lake() schedule.System {
	const width, depth, period = 120, 14, 4
	lake := s.w.Spawn(ecs.Name("lake"), transform.At(0, waterLine-depth/2), render.Water{
		Shape: geom.Box(width, depth), Color: render.Hex(lagoon), Reflectivity: 0.72,
		Amplitude: 0.09, Wavelength: 0.7, Period: math.Inf(1), Order: orderLake, Layers: mainLayer,
	})
	s.scenery(geom.V(0, waterLine), geom.Box(width, 0.07), render.Hex(foam), orderOverlay)
	return schedule.System{Name: "showcase.ripple", Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
		waters := ecs.Write[render.Water](s)
		return func(c *schedule.Context) {
			if water := waters.Edit(lake); water != nil {
				water.Phase = c.Time.Elapsed / period
			}
		}
	}}
}

// lamp is a bulb that moves with parent.
func (s setting) lamp(parent ecs.Entity, at geom.Vec2, color uint32, radius, intensity float64) {
	attach(s.w, parent, ecs.Name("lamp"), transform.Transform{Position: at},
		render.Light{Color: render.Hex(color), Radius: radius, Intensity: intensity, Softness: 0.15, Casters: mainLayer},
		render.Fill(geom.Circle(0.42), render.Hex(bulb)).WithOrder(orderLamp))
}

// pendant hangs a lamp from a pivot, which it returns.
func (s setting) pendant(pivot geom.Vec2, length float64, color uint32, radius, intensity float64) ecs.Entity {
	cord := s.w.Spawn(ecs.Name("pendant"), transform.Transform{Position: pivot}, render.NoCasting{},
		render.Outline(geom.Segment(geom.Vec2{}, geom.V(0, -length)), render.Hex(dusk), 0.1).WithOrder(orderFrame))
	attach(s.w, cord, transform.At(0, -length), render.NoCasting{},
		render.Fill(geom.Polygon(geom.V(-0.9, 0.1), geom.V(0.9, 0.1), geom.V(0.25, 0.8), geom.V(-0.25, 0.8)), render.Hex(dusk)).WithOrder(orderShade))
	s.lamp(cord, geom.V(0, -length), color, radius, intensity)
	return cord
}
