package scenes

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Field is N sprites without bodies, at random places and one density for any N.
// In every frame in which time passes, the system "field.move" picks Moving
// different ones afresh and moves each by its width, and "field.pan" moves the
// four cameras. Each of those sees about 1,000 sprites in a 16:9 picture.
func Field() Scene {
	return Scene{
		Name:      "field",
		Summary:   "n sprites without bodies under four panning cameras",
		Defaults:  Params{N: 100_000, Moving: 1000, Seed: 1},
		MaxN:      maxSprites,
		HasMoving: true,
		build:     buildField,
	}
}

const (
	fieldSpriteWidth = 1.0
	areaPerSprite    = 4.0
	fieldViewHeight  = 46.5
	panRadius        = 30.0
	panRate          = 0.3 // radians a second
)

func buildField(frame *sync.Frame, p Params) error {
	w, random := frame.World(), p.random()
	// The field reaches this far from the origin, and always has room for a move.
	reach := geom.V(aspect, 1).Mul(max(math.Sqrt(float64(p.N)*areaPerSprite/aspect)/2, fieldSpriteWidth))
	pan := spawnPanningCameras(w, reach)

	box, disc := geom.Box(fieldSpriteWidth, fieldSpriteWidth), geom.Circle(fieldSpriteWidth/2)
	places, sprites := ecs.Write[transform.Transform](w), ecs.Write[render.Sprite](w)
	var all []ecs.Entity
	ecs.NewSpawner(w, transform.At(0, 0), render.Sprite{Shape: box}).SpawnMany(p.N, func(batch ecs.Batch) {
		all = append(all, batch.Entities()...)
		place, sprite := places.Of(batch), sprites.Of(batch)
		for i := range place {
			at := geom.V(between(random, -reach.X, reach.X), between(random, -reach.Y, reach.Y))
			place[i].Position = at
			sprite[i].Color = spectrum(0.5 + 0.25*(math.Sin(at.X/19)+math.Sin(at.Y/13)))
			if i%2 == 1 {
				sprite[i].Shape = disc
			}
		}
	})
	return frame.Systems().AddAll(moveSome(all, p.Moving, reach, random), pan)
}

func moveSome(all []ecs.Entity, moving int, reach geom.Vec2, random *rand.Rand) schedule.System {
	return schedule.System{Name: "field.move", Setup: func(s *schedule.Setup) schedule.Run {
		places, swaps := ecs.Write[transform.Transform](s), make([]int, moving)
		*schedule.State[*rand.Rand](s) = random
		steps := [...]geom.Vec2{{X: fieldSpriteWidth}, {X: -fieldSpriteWidth}, {Y: fieldSpriteWidth}, {Y: -fieldSpriteWidth}}
		bounds := geom.Rect{Min: reach.Neg(), Max: reach}
		return func(c *schedule.Context) {
			if c.Time.Delta == 0 {
				return
			}
			for _, e := range pick(random, all, swaps) {
				place := places.Edit(e)
				if place == nil { // someone else destroyed it
					continue
				}
				step := steps[random.IntN(len(steps))]
				if !bounds.Contains(place.Position.Add(step)) { // or the field would thin out
					step = step.Neg()
				}
				place.Position = place.Position.Add(step)
			}
			unpick(all, swaps) // or its order would be state, and as large as the field
			c.Count(moving, 0, 0)
		}
	}}
}

// spawnPanningCameras gives each quarter of the picture a camera, and returns the
// system that moves them in circles, inside the field where it is large enough.
func spawnPanningCameras(w *ecs.World, reach geom.Vec2) schedule.System {
	const gutter = 0.002
	slack := geom.V(max(reach.X-aspect*fieldViewHeight/2, 1), max(reach.Y-fieldViewHeight/2, 1))
	corners := [...]geom.Vec2{{X: -1, Y: 1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}
	position := func(i int, seconds float64) geom.Vec2 {
		hub := geom.V(corners[i].X*slack.X, corners[i].Y*slack.Y).Mul(0.5)
		return hub.Add(geom.V(min(panRadius, slack.Y/2), 0).Rotate(panRate*seconds + corners[i].Angle()))
	}
	var cameras [len(corners)]ecs.Entity
	for i, corner := range corners {
		cameras[i] = w.Spawn(ecs.Name(fmt.Sprint("camera ", i+1)), transform.Transform{Position: position(i, 0)}, render.Camera{
			Height:     fieldViewHeight,
			Viewport:   render.Viewport{X: max(corner.X, 0) * (0.5 + gutter), Y: max(corner.Y, 0) * (0.5 + gutter), Width: 0.5 - gutter, Height: 0.5 - gutter},
			Background: render.Hex(night),
		})
	}
	return schedule.System{Name: "field.pan", Setup: func(s *schedule.Setup) schedule.Run {
		places := ecs.Write[transform.Transform](s)
		return func(c *schedule.Context) {
			for i, camera := range cameras {
				if place := places.Edit(camera); place != nil {
					place.Position = position(i, c.Time.Elapsed)
				}
			}
			c.Count(len(cameras), 0, 0)
		}
	}}
}
