package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Tumbler is N small bodies, laid in bands of colour, in a drum that a motor turns.
// The drum grows with N.
func Tumbler() Scene {
	return Scene{
		Name:     "tumbler",
		Summary:  "n small bodies mixing in a motor-driven drum",
		Defaults: Params{N: 2000, Seed: 1},
		MaxN:     20_000,
		build:    buildTumbler,
	}
}

func buildTumbler(frame *sync.Frame, p Params) error {
	const pitch, rimSpeed = 0.7, 3.5
	w, random := frame.World(), p.random()
	columns := int(math.Ceil(math.Sqrt(float64(p.N))))
	radius := max(0.72*pitch*float64(columns), 4)
	hub := geom.V(0, 1.38*radius)

	spawnCamera(w, geom.V(0, 1.27*radius), 2.9*radius)
	spawnGround(w, geom.Vec2{}, 8*radius, radius)
	drum := spawnDrum(w, hub, radius)
	w.Spawn(ecs.Name("motor"), physics.Joint{
		Type: physics.RevoluteJoint, B: drum, Motor: physics.Motor{Speed: min(rimSpeed/radius, 0.6)},
	})

	shapes := [...]geom.Shape{geom.Box(0.56, 0.56), geom.Circle(0.33), geom.Circle(0.25)}
	for i := range p.N {
		cell := geom.V(float64(i%columns)+0.5, float64(i/columns)+0.5).Mul(1 / float64(columns))
		at := hub.Add(cell.Sub(geom.V(0.5, 0.5)).Mul(pitch * float64(columns)))
		shape := shapes[random.IntN(len(shapes))]
		w.Spawn(transform.Transform{Position: at}, physics.Dynamic(),
			physics.Collider{Shape: shape, Density: 1, Friction: 0.4}, render.Fill(shape, spectrum(cell.X)))
	}
	return nil
}

// spawnDrum adds a hexagonal drum on a stand. Radius reaches the inside of its walls.
func spawnDrum(w *ecs.World, hub geom.Vec2, radius float64) ecs.Entity {
	const walls = 6
	m, thickness := machine{w}, 0.08*radius
	stand := m.body("stand", hub, physics.Static(), 0)
	for _, foot := range []geom.Vec2{geom.V(-1.25*radius, -hub.Y), geom.V(1.25*radius, -hub.Y)} {
		leg := transform.Transform{Position: foot.Mul(0.5), Rotation: foot.Angle()}
		m.paint(stand, leg, geom.Box(foot.Len()+2*thickness, 1.5*thickness), slate, orderSky)
	}

	drum := m.body("drum", hub, physics.Body{NeverSleep: true}, 0)
	middle := radius + thickness/2
	side := 2 * middle * math.Tan(math.Pi/walls)
	m.paint(drum, transform.At(0, 0).Turned(math.Pi/walls), regular(walls, side), dusk, orderBackdrop)
	for i := range walls {
		m.solid(drum, around(i, walls, middle), geom.Box(thickness, side), steel)
		m.solid(drum, around(i, walls, 0.9*radius), geom.Box(0.2*radius, thickness/2), steel)
		m.paint(drum, around(2*i+1, 2*walls, side/2), geom.Box(side, thickness/3), haze, orderFrame)
		m.paint(drum, around(2*i+1, 2*walls, side), geom.Circle(0.9*thickness), steel, orderMachine)
		m.paint(drum, around(2*i+1, 2*walls, side), regular(6, 0.45*thickness), mist, orderLamp)
	}
	m.paint(drum, transform.At(0, 0), geom.Circle(1.6*thickness), slate, orderFrame)
	m.paint(drum, transform.At(0, 0), regular(6, 0.8*thickness), steel, orderFrame)
	return drum
}
