package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// machine spawns the parts of the showcase. Each is one body with its colliders
// and decorations as children.
type machine struct{ w *ecs.World }

func (m machine) body(name string, at geom.Vec2, body physics.Body, spin float64) ecs.Entity {
	return m.w.Spawn(ecs.Name(name), transform.Transform{Position: at}, body, physics.Velocity{Angular: spin})
}

func (m machine) solid(parent ecs.Entity, at transform.Transform, shape geom.Shape, color uint32) ecs.Entity {
	return attach(m.w, parent, at, physics.Solid(shape), render.Fill(shape, render.Hex(color)).WithOrder(orderMachine))
}

// paint adds a decoration, which neither collides nor casts a shadow.
func (m machine) paint(parent ecs.Entity, at transform.Transform, shape geom.Shape, color uint32, order int) {
	attach(m.w, parent, at, render.Fill(shape, render.Hex(color)).WithOrder(order), render.NoCasting{})
}

func (m machine) axle(parent ecs.Entity, radius float64) {
	m.paint(parent, transform.At(0, 0), geom.Circle(radius), mist, orderMachine)
	m.paint(parent, transform.At(0, 0), regular(6, 0.5*radius), slate, orderMachine)
}

// hall is the floor and the walls, with two slopes that make a pit.
func (m machine) hall() {
	hall := m.body("hall", geom.Vec2{}, physics.Static(), 0)
	m.solid(hall, transform.At(0, -1), geom.Box(51.6, 2), slate) // mostly under water
	m.solid(hall, transform.At(-25.4, 14), geom.Box(0.8, 30), slate)
	m.solid(hall, transform.At(25.4, 6), geom.Box(0.8, 14), slate) // low, to clear the minimap
	m.solid(hall, transform.At(-5, 0), geom.Polygon(geom.V(-21, -0.5), geom.V(1, -0.5), geom.V(-7, 2.6), geom.V(-21, 2.6)), slate)
	m.solid(hall, transform.At(1, 0), geom.Polygon(geom.V(-0.5, -0.5), geom.V(7.6, -0.5), geom.V(7.6, 6.5), geom.V(7, 6.5)), slate)
	for _, x := range []float64{-17.5, -2} {
		m.paint(hall, transform.At(x, 26.9), geom.Capsule(13, 0.25), slate, orderFrame)
	}
}

func (m machine) pegs(center geom.Vec2) {
	const pitch = 2.3
	board := m.body("pegs", center, physics.Static(), 0)
	for row := range 4 {
		count := 5 + row%2
		for i := range count {
			x := (float64(i) - float64(count-1)/2) * pitch
			m.solid(board, transform.At(x, 1.8-1.9*float64(row)), geom.Circle(0.24), steel)
		}
	}
}

// belt carries what lands on it to the right.
func (m machine) belt(center geom.Vec2, length float64) {
	const speed, radius, rollers = 3.5, 0.55, 7
	belt := m.body("belt", center, physics.Static(), 0)
	surface := m.solid(belt, transform.At(0, 0), geom.Capsule(length, 2*radius), steel)
	ecs.Write[physics.Collider](m.w).Edit(surface).SurfaceSpeed = speed
	m.paint(belt, transform.At(0, 0), geom.Capsule(length-0.3, 2*radius-0.3), dusk, orderMachine)
	for i := range rollers {
		x := (float64(i)/(rollers-1) - 0.5) * (length - 2*radius)
		m.axle(m.body("roller", center.Add(geom.V(x, 0)), physics.Kinematic(), -speed/radius), 0.32)
		if i%2 == 0 {
			m.paint(belt, transform.At(x, -1.2), geom.Box(0.3, 2), slate, orderFrame)
		}
	}
}

func (m machine) wheel(center geom.Vec2, radius float64, paddles int, spin float64) ecs.Entity {
	wheel := m.body("wheel", center, physics.Kinematic(), spin)
	for i := range paddles {
		m.solid(wheel, around(i, paddles, (radius+0.5)/2), geom.Box(radius-0.8, 0.3), steel)
		m.solid(wheel, around(i, paddles, radius-0.25), geom.Circle(0.27), mist)
	}
	m.solid(wheel, transform.At(0, 0), geom.Circle(0.75), steel)
	m.axle(wheel, 0.45)
	return wheel
}

func (m machine) plank(center geom.Vec2, length float64) ecs.Entity {
	plank := m.body("seesaw", center, physics.Kinematic(), 0)
	m.solid(plank, transform.At(0, 0), geom.Capsule(length, 0.45), steel)
	m.axle(plank, 0.45)
	return plank
}

// drum is a closed ring on a stand, with scoops that lift what is inside.
func (m machine) drum(center geom.Vec2, radius, spin float64) ecs.Entity {
	const staves, scoops, thickness = 24, 6, 0.6
	stand := m.body("stand", center, physics.Static(), 0)
	for _, foot := range []geom.Vec2{geom.V(-4.5, -center.Y), geom.V(4.5, -center.Y)} {
		leg := transform.Transform{Position: foot.Mul(0.5), Rotation: math.Atan2(foot.Y, foot.X)}
		m.paint(stand, leg, geom.Capsule(foot.Len()+1, 0.6), slate, orderBackdrop)
	}

	drum := m.body("drum", center, physics.Kinematic(), spin)
	attach(m.w, drum, render.Outline(geom.Circle(radius+thickness/2), render.Hex(steel), thickness).WithOrder(orderMachine), render.NoCasting{})
	stave := geom.Box(thickness, 2*(radius+thickness/2)*math.Tan(math.Pi/staves))
	for i := range staves {
		attach(m.w, drum, around(i, staves, radius), physics.Solid(stave))
		m.paint(drum, around(i, staves, radius), geom.Circle(0.12), mist, orderMachine)
	}
	for i := range scoops {
		m.paint(drum, around(i, scoops, radius/2), geom.Box(radius, 0.16), slate, orderFrame)
		m.solid(drum, around(i, scoops, radius-1.2), geom.Box(2, 0.3), steel)
	}
	m.solid(drum, transform.At(0, 0), geom.Circle(0.9), steel)
	m.axle(drum, 0.55)
	return drum
}

// spout is a funnel that nothing collides with, so new pieces fall out of it.
func (m machine) spout(at geom.Vec2) ecs.Entity {
	spout := m.body("spout", at, physics.Kinematic(), 0)
	m.paint(spout, transform.At(0, 0), geom.Polygon(geom.V(-1.3, 0.9), geom.V(-0.7, -0.7), geom.V(0.7, -0.7), geom.V(1.3, 0.9)), steel, orderMachine)
	m.paint(spout, transform.At(0, -0.7), geom.Capsule(1.7, 0.3), mist, orderMachine)
	return spout
}
