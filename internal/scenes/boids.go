package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/boids/flock"
	"github.com/tandem2d/tandem/sync"
)

// Boids is a flock of N, coloured by heading, at one density for any N. The system
// "boids.fly" spreads them over the workers.
func Boids() Scene {
	return Scene{
		Name:     "boids",
		Summary:  "a flock of n, steered on all cores",
		Defaults: Params{N: 2000, Seed: 1},
		MaxN:     1_000_000,
		build:    buildBoids,
	}
}

const (
	boidTag     = "boid"
	boidSpeed   = 8.0
	boidSight   = 2.0
	areaPerBoid = 2.6
)

func buildBoids(frame *sync.Frame, p Params) error {
	w, random := frame.World(), p.random()
	height := max(math.Sqrt(float64(p.N)*areaPerBoid/aspect), 20)
	area := geom.RectAround(geom.Vec2{}, geom.V(aspect*height, height))
	spawnCamera(w, geom.Vec2{}, height)

	dart := geom.Polygon(geom.V(0.55, 0), geom.V(-0.35, 0.27), geom.V(-0.15, 0), geom.V(-0.35, -0.27))
	for range p.N {
		at := geom.V(between(random, area.Min.X, area.Max.X), between(random, area.Min.Y, area.Max.Y))
		heading := between(random, -math.Pi, math.Pi)
		w.AddTag(w.Spawn(transform.Transform{Position: at, Rotation: heading}, render.Fill(dart, plumage(heading))), boidTag)
	}
	return frame.Systems().Add(fly(flock.NewSky(area)))
}

func plumage(heading float64) render.Color { return spectrum(math.Abs(heading) / math.Pi) }

// sighting needs no state but the transform, since all boids fly at one speed.
func sighting(place transform.Transform) flock.Sighting {
	return flock.Sighting{Position: place.Position, Velocity: geom.V(boidSpeed, 0).Rotate(place.Rotation)}
}

func fly(sky *flock.Sky) schedule.System {
	return schedule.System{Name: "boids.fly", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		q.WithTag(boidTag)
		places, sprites := ecs.Write[transform.Transform](q), ecs.Write[render.Sprite](q)
		var dt float64
		steer := func(batch ecs.Batch, _ *ecs.Commands) {
			place, sprite := places.Of(batch), sprites.Of(batch)
			for i := range place {
				self := sighting(place[i])
				velocity := self.Velocity.Add(sky.Steer(self, boidSight).Mul(dt)).Unit().Mul(boidSpeed)
				place[i].Position, place[i].Rotation = self.Position.Add(velocity.Mul(dt)), velocity.Angle()
				sprite[i].Color = plumage(place[i].Rotation)
			}
		}
		return func(c *schedule.Context) {
			if dt = c.Time.Delta; dt == 0 {
				return
			}
			sky.Reset()
			boids := 0
			for e := range q.Entities() {
				sky.Add(sighting(*places.Peek(e)))
				boids++
			}
			c.Spread(q, steer)
			c.Count(boids, 0, 0)
		}
	}}
}
