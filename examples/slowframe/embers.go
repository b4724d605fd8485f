package main

import (
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Heat is how many more frames a tile glows.
type Heat struct{ Frames uint8 }

const glowFrames = 40

func (h Heat) color() render.Color { return render.RGB(36+5*h.Frames, 40+2*h.Frames, 56-h.Frames) }

// spawnFloor makes a square of tiles, a camera beside its middle, and returns the tiles.
func spawnFloor(w *ecs.World, side int) (tiles []ecs.Entity) {
	w.Spawn(transform.At(float64(side/2-14), float64(side/2)), render.Camera{Height: 36, Background: render.Hex(0x161a24)})
	tile := render.Fill(geom.Box(0.9, 0.9), Heat{}.color())
	for i := range side * side {
		tiles = append(tiles, w.Spawn(transform.At(float64(i%side), float64(i/side)), tile, Heat{}))
	}
	return tiles
}

// spark heats ten tiles near the middle each frame.
func spark(tiles []ecs.Entity, side int) schedule.System {
	return schedule.System{Name: "spark", Setup: func(s *schedule.Setup) schedule.Run {
		heats, random := ecs.Write[Heat](s), rand.New(rand.NewPCG(1, 2))
		near := func() int { return min(max(side/2+int(12*random.NormFloat64()), 0), side-1) }
		return func(*schedule.Context) {
			for range 10 {
				heats.Edit(tiles[near()*side+near()]).Frames = glowFrames
			}
		}
	}}
}

// slowCooling asks for every sprite, and so marks them all.
func slowCooling(s *schedule.Setup) schedule.Run {
	q := ecs.NewQuery(s)
	heats, sprites := ecs.Write[Heat](q), ecs.Write[render.Sprite](q)
	return func(*schedule.Context) {
		for batch := range q.Batches() {
			heat, sprite := heats.Of(batch), sprites.Of(batch)
			for i := range heat {
				if heat[i].Frames > 0 {
					heat[i].Frames--
					sprite[i].Color = heat[i].color()
				}
			}
		}
	}
}

// fastCooling asks only for the sprites that it changes.
func fastCooling(s *schedule.Setup) schedule.Run {
	q := ecs.NewQuery(s)
	heats, sprites := ecs.Write[Heat](q), ecs.Write[render.Sprite](q)
	return func(*schedule.Context) {
		for batch := range q.Batches() {
			heat := heats.Of(batch)
			for i := range heat {
				if heat[i].Frames > 0 {
					heat[i].Frames--
					sprites.At(batch, i).Color = heat[i].color()
				}
			}
		}
	}
}
