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

// Sleepers is N boxes that rest apart on tiers of static ground, with one camera
// on about 100. Moving of them are kept awake, and bounce in place. It has no
// systems, so after the first step nothing is pushed to the physics backend.
func Sleepers() Scene {
	return Scene{
		Name:      "sleepers",
		Summary:   "n boxes asleep on the ground, but for those kept moving",
		Defaults:  Params{N: 10_000, Moving: 100, Seed: 1},
		MaxN:      maxBodies,
		HasMoving: true,
		build:     buildSleepers,
	}
}

const (
	sleeperPitch = 1.6
	tierPitch    = 2.5
	tierDepth    = 0.3
	tiersInView  = 6
)

// The ground is in tiers because a million boxes in a line would be 1,600 km long.
func buildSleepers(frame *sync.Frame, p Params) error {
	w := frame.World()
	columns := max(int(math.Ceil(math.Sqrt(aspect*tierPitch/sleeperPitch*float64(p.N)))), 1)
	tiers := (p.N + columns - 1) / columns
	floor := func(tier int) float64 { return float64(tier-tiers/2) * tierPitch }

	spawnCamera(w, geom.V(0, -tierDepth/2), tiersInView*tierPitch)
	for tier := range tiers + 1 { // one more as a ceiling, so that no bounce can grow without end
		spawnGround(w, geom.V(0, floor(tier)), float64(columns)*sleeperPitch, tierDepth)
	}

	random := p.random()
	places, sprites := ecs.Write[transform.Transform](w), ecs.Write[render.Sprite](w)
	var boxes []ecs.Entity
	newCrates(w, physics.Body{Asleep: true}).SpawnMany(p.N, func(batch ecs.Batch) {
		boxes = append(boxes, batch.Entities()...)
		place, sprite := places.Of(batch), sprites.Of(batch)
		for i := range place {
			x := (float64(i%columns) - float64(columns-1)/2) * sleeperPitch
			place[i].Position = geom.V(x, floor(i/columns)+0.5+restingGap)
			sprite[i].Color = spectrum(between(random, 0, 0.25))
		}
	})

	bodies, colliders := ecs.Write[physics.Body](w), ecs.Write[physics.Collider](w)
	velocities := ecs.Write[physics.Velocity](w)
	for _, box := range pick(random, boxes, make([]int, p.Moving)) {
		*bodies.Edit(box) = physics.Body{NeverSleep: true, FixedRotation: true}
		colliders.Edit(box).Restitution = 1
		velocities.Edit(box).Linear.Y = between(random, 3, 4.5)
		sprites.Edit(box).Color = render.Hex(amber)
	}
	return nil
}
