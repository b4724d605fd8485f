package main

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/examples/boids/flock"
)

// Boid makes an entity fly with the flock.
type Boid struct{ Speed, Sight float64 }

// flight is what the processor keeps for each boid.
type flight struct{ velocity geom.Vec2 }

type flyers struct {
	boids      ecs.Reader[Boid]
	transforms ecs.Writer[transform.Transform]
	flights    *schedule.Processor[flight]
	sky        *flock.Sky
	dt         float64
}

func flocking(sky geom.Rect) schedule.System {
	return schedule.System{Name: "flock", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		f := &flyers{boids: ecs.Read[Boid](q), transforms: ecs.Write[transform.Transform](q), sky: flock.NewSky(sky)}
		f.flights = schedule.NewProcessor(s, q, schedule.Tracking[flight]{Generate: f.takeOff})
		fly := f.fly
		return func(c *schedule.Context) {
			// Boids steer by this copy, so workers never read what others write.
			f.sky.Reset()
			for e, flight := range f.flights.All() {
				f.sky.Add(flock.Sighting{Position: f.transforms.Peek(e).Position, Velocity: flight.velocity})
			}
			f.dt = c.Time.Delta
			c.Spread(q, fly)
		}
	}}
}

func (f *flyers) takeOff(e ecs.Entity) flight {
	return flight{geom.V(f.boids.Peek(e).Speed, 0).Rotate(f.transforms.Peek(e).Rotation)}
}

func (f *flyers) fly(batch ecs.Batch, _ *ecs.Commands) {
	boids, transforms := f.boids.Of(batch), f.transforms.Of(batch)
	for i, e := range batch.Entities() {
		flight, t := f.flights.Data(e), &transforms[i]
		steering := f.sky.Steer(flock.Sighting{Position: t.Position, Velocity: flight.velocity}, boids[i].Sight)
		flight.velocity = flight.velocity.Add(steering.Mul(f.dt)).Unit().Mul(boids[i].Speed)
		t.Position, t.Rotation = t.Position.Add(flight.velocity.Mul(f.dt)), flight.velocity.Angle()
	}
}
