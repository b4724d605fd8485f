package scenes

import (
	"errors"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Joints is a car that drives to and fro over a plank bridge, while N ragdolls fall
// through motor-driven paddles onto its road. Each doll is replaced every 8 seconds.
func Joints() Scene {
	return Scene{
		Name:     "joints",
		Summary:  "a car, a plank bridge and n ragdolls",
		Controls: "Left, Right or A, D: take the wheel.",
		Defaults: Params{N: 20, Seed: 1},
		MaxN:     60,
		build:    buildJoints,
	}
}

const (
	roadHeight = 2.6
	roadReach  = 17.0 // from the middle to either end
	spanReach  = 7.0
)

func buildJoints(frame *sync.Frame, p Params) error {
	w := frame.World()
	camera := spawnCamera(w, geom.V(0, 6.8), 20)
	ecs.Write[render.Camera](w).Edit(camera).Background = render.Hex(twilight)
	spawnSky(w, transform.At(1.5, 8), 0)
	spawnHills(w, -30, 30, 11, render.Sprite{Color: render.Hex(farHills), Order: orderSky - 2})
	spawnHills(w, -27, 30, 6, render.Sprite{Color: render.Hex(nearHills), Order: orderSky - 1})
	for _, side := range []float64{-1, 1} {
		at := func(x, y float64) geom.Vec2 { return geom.V(side*x, roadHeight+y) }
		surface := []geom.Vec2{at(spanReach, 0), at(9, 0), at(11, 0.35), at(13, 0), at(roadReach-1, 0), at(roadReach+1, 1), at(roadReach+2, 9), at(40, 9)}
		if side < 0 {
			slices.Reverse(surface)
		}
		spawnLand(w, 0, surface...)
	}
	spawnBridge(w)
	m := machine{w}
	for _, paddle := range []struct{ x, y, spin float64 }{{-7, 12, -1.2}, {0, 9.5, 1}, {7, 12, 1.2}} {
		wheel := m.wheel(geom.V(paddle.x, paddle.y), 2.2, 3, 0)
		*ecs.Write[physics.Body](w).Edit(wheel) = physics.Dynamic()
		attach(w, wheel, ecs.Name("motor"), physics.Joint{Type: physics.RevoluteJoint, B: wheel, Motor: physics.Motor{Speed: paddle.spin}})
	}

	systems := frame.Systems()
	return errors.Join(
		systems.Add(drive(w)),
		systems.Add(dropRagdolls(w, p.N, p.random())),
		systems.Add(named("joints.ripple", setting{w: w}.lake())),
	)
}

// spawnBridge hangs planks in a shallow curve, since a taut chain would need endless force.
func spawnBridge(w *ecs.World) {
	const planks, sag = 14, 0.55
	knot := func(i int) geom.Vec2 {
		t := 2*float64(i)/planks - 1
		return geom.V(t*spanReach, roadHeight-0.14-sag*(1-t*t))
	}
	var last ecs.Entity // none ties the first plank to the world
	lastEnd := knot(0)
	for i := range planks {
		along := knot(i + 1).Sub(knot(i))
		shape, end := geom.Box(along.Len(), 0.28), geom.V(along.Len()/2, 0)
		plank := w.Spawn(ecs.Name("plank"), transform.Transform{Position: knot(i).Add(along.Mul(0.5)), Rotation: along.Angle()},
			physics.Body{AngularDamping: 2, LinearDamping: 0.5}, physics.Collider{Shape: shape, Density: 25, Friction: 0.9},
			render.Fill(geom.Capsule(along.Len(), 0.28), render.Hex(amber)))
		attach(w, plank, ecs.Name("hinge"), transform.At(-end.X, 0), render.Fill(geom.Circle(0.1), render.Hex(bulb)).WithOrder(orderLamp),
			physics.Joint{Type: physics.RevoluteJoint, A: last, B: plank, AnchorA: lastEnd, AnchorB: end.Neg()})
		last, lastEnd = plank, end
	}
	attach(w, last, ecs.Name("hinge"), physics.Joint{Type: physics.RevoluteJoint, B: last, AnchorA: knot(planks), AnchorB: lastEnd})
}
