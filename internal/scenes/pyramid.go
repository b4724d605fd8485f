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

// Pyramid is N dynamic 1 m boxes stacked on static ground at y = 0, with a main
// view and a minimap. Unless N is a triangular number the top is unfinished.
func Pyramid() Scene {
	return Scene{
		Name:     "pyramid",
		Summary:  "n boxes in one stack, which settles and falls asleep",
		Defaults: Params{N: 820, Seed: 1},
		MaxN:     maxBodies,
		build:    buildPyramid,
	}
}

const (
	pyramidColumnPitch = 1.25 // a tighter stack sways for much longer before it sleeps
	pyramidRowPitch    = 1 + restingGap
)

func buildPyramid(frame *sync.Frame, p Params) error {
	w := frame.World()
	base := int(math.Ceil((math.Sqrt(8*float64(p.N)+1) - 1) / 2))
	height := 1.2*float64(base) + 4
	spawnCamera(w, geom.V(0, 0.44*height), height)
	spawnMinimap(w, geom.V(0, 0.44*height), 1.3*height)
	spawnGround(w, geom.Vec2{}, 1.6*height, 0.025*height)

	crates, random := newCrates(w, physics.Dynamic()), p.random()
	places, sprites := ecs.Write[transform.Transform](w), ecs.Write[render.Sprite](w)
	for row, left := 0, p.N; left > 0; row++ {
		slots := base - row
		count := min(slots, left)
		first := float64((slots-count)/2) - float64(slots-1)/2 // whole slots, so each box has two below it
		crates.SpawnMany(count, func(batch ecs.Batch) {
			place, sprite := places.Of(batch), sprites.Of(batch)
			for i := range place {
				place[i].Position = geom.V((first+float64(i))*pyramidColumnPitch, float64(row+1)*pyramidRowPitch-0.5)
				sprite[i].Color = spectrum(float64(row)/float64(base) + between(random, 0, 0.08))
			}
		})
		left -= count
	}
	return nil
}
