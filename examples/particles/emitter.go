package main

import (
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Emitter is a steady jet of particles along its entity's +y axis. They live in
// the entity's space, so they move, turn and scale with it.
//
// A particle's state is a function of the time. So nothing is stored or stepped,
// an emitter that nobody sees costs nothing, and its bounds are known in advance.
type Emitter struct {
	Count int
	// Life is the seconds that a particle lasts.
	Life float64
	// Speed is that of the fastest at birth, and Spread the widest angle from the axis.
	Speed, Spread float64
	// Width is that of the mouth.
	Width float64
	// Pull is a constant acceleration.
	Pull geom.Vec2
	// Radius is a particle's at birth, and EndRadius at death.
	Radius, EndRadius float64
	// Color is a particle's at birth, and EndColor at death. It fades in and out.
	Color, EndColor render.Color
	Blend           render.Blend
	Order           int
}

// Declare implements [ecs.Declarer].
func (Emitter) Declare(t *ecs.Type) { t.Require(ecs.TypeOf[transform.Transform](t.World())) }

type particle struct {
	position geom.Vec2
	radius   float64
	color    color.NRGBA
}

// particle returns the i-th one at a time. Each is born again as it dies, with a new aim.
func (e *Emitter) particle(seed uint64, i int, now float64) particle {
	births, age := math.Modf(now/e.Life + float64(i)/float64(e.Count))
	var random rand.PCG
	random.Seed(seed<<32|uint64(i), uint64(births))
	signed := func() float64 { return float64(int64(random.Uint64())) / (1 << 63) }

	start := geom.V(e.Width/4*(signed()+signed()), 0)
	velocity := geom.V(0, e.Speed*(0.8+0.2*signed())).Rotate(e.Spread * signed())
	t := age * e.Life
	return particle{
		position: start.Add(velocity.Mul(t)).Add(e.Pull.Mul(t * t / 2)),
		radius:   (e.Radius + (e.EndRadius-e.Radius)*age) * (0.75 + 0.25*signed()),
		color:    e.colorAt(age),
	}
}

func (e *Emitter) colorAt(age float64) color.NRGBA {
	from, to := e.Color.NRGBA(), e.EndColor.Or(e.Color).NRGBA()
	mix := func(a, b uint8) float64 { return float64(a) + (float64(b)-float64(a))*age }
	fade := min(age*20, (1-age)*3, 1)
	return color.NRGBA{R: uint8(mix(from.R, to.R)), G: uint8(mix(from.G, to.G)), B: uint8(mix(from.B, to.B)), A: uint8(mix(from.A, to.A) * fade)}
}

// bounds holds every particle at every time: the launch's reach plus the pull's.
func (e *Emitter) bounds() geom.Rect {
	reach, spread := e.Speed*e.Life, math.Abs(e.Spread)
	side := reach*math.Sin(min(spread, math.Pi/2)) + e.Width/2
	launch := geom.Rect{Min: geom.V(-side, min(reach*math.Cos(min(spread, math.Pi)), 0)), Max: geom.V(side, reach)}
	fall := e.Pull.Mul(e.Life * e.Life / 2)
	return launch.Union(geom.Rect{Min: launch.Min.Add(fall), Max: launch.Max.Add(fall)}).Grow(max(e.Radius, e.EndRadius))
}
