package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// dropRagdolls starts with dolls in the air, and replaces them one by one from above the picture.
func dropRagdolls(w *ecs.World, n int, random *rand.Rand) schedule.System {
	const lifeSteps, lanes, lane = 480, 7, 2.9
	drop := func(i int, y float64) ecs.Entity {
		x := float64(i*3%lanes-lanes/2)*lane + between(random, -0.3, 0.3)
		at := transform.At(x, y).Turned(between(random, -math.Pi, math.Pi))
		return spawnRagdoll(w, at, spectrum(random.Float64()), int32(-1-i))
	}
	dolls := make([]ecs.Entity, n)
	for i := range dolls {
		dolls[i] = drop(i, 16+3*float64(i/lanes))
	}
	type rain struct {
		dolls  []ecs.Entity
		step   int
		random *rand.Rand // which drop uses
	}
	return keeping("joints.drop", rain{dolls: dolls, random: random}, func(r *rain, w *ecs.World, _ *schedule.Context) {
		for i := r.step * n / lifeSteps; i < (r.step+1)*n/lifeSteps; i++ {
			w.Destroy(r.dolls[i])
			r.dolls[i] = drop(i, 18.5)
		}
		r.step = (r.step + 1) % lifeSteps
	})
}

// limb is a part of a ragdoll as it stands upright.
type limb struct {
	entity ecs.Entity
	center geom.Vec2
}

// spawnRagdoll takes a negative group of its own, which lets its parts overlap.
func spawnRagdoll(w *ecs.World, at transform.Transform, shirt render.Color, group int32) ecs.Entity {
	doll, skin, trousers := w.Spawn(ecs.Name("ragdoll"), at), render.Hex(0xffe0c0), render.Hex(mist)
	part := func(name string, x, y, width, height float64, color render.Color) limb {
		return limb{attach(w, doll, ecs.Name(name), transform.At(x, y), physics.Body{AngularDamping: 0.5},
			physics.Collider{Shape: geom.Box(width, height-width/2), Density: 0.25, Friction: 0.2, Group: group},
			render.Fill(geom.Capsule(width, height), color)), geom.V(x, y)}
	}
	hinge := func(a, b limb, y, lower, upper float64) limb {
		pivot := geom.V(b.center.X, y)
		attach(w, b.entity, ecs.Name("hinge"), physics.Joint{
			Type: physics.RevoluteJoint, A: a.entity, B: b.entity, AnchorA: pivot.Sub(a.center), AnchorB: pivot.Sub(b.center),
			Limit: physics.Limit{Lower: lower, Upper: upper},
		})
		return b
	}
	torso := part("torso", 0, 0.3, 0.5, 0.95, shirt)
	hinge(torso, part("head", 0, 0.98, 0.44, 0.5, skin), 0.75, -0.5, 0.5)
	for _, side := range []float64{-1, 1} {
		// Limbs swing outwards further than inwards.
		out := func(a, b limb, y, inwards, outwards float64) limb {
			return hinge(a, b, y, min(-side*inwards, side*outwards), max(-side*inwards, side*outwards))
		}
		arm := out(torso, part("arm", side*0.3, 0.38, 0.2, 0.62, shirt), 0.6, 0.3, 2.6)
		out(arm, part("forearm", side*0.3, -0.06, 0.18, 0.6, skin), 0.16, 0.2, 2)
		thigh := out(torso, part("thigh", side*0.13, -0.35, 0.24, 0.72, trousers), -0.1, 0.4, 1.2)
		out(thigh, part("shin", side*0.13, -0.85, 0.2, 0.7, trousers), -0.6, 1.6, 0.1)
	}
	return doll
}
