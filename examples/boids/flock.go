package main

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Boid makes an entity fly with the flock.
type Boid struct{ Speed, Sight float64 }

// flight is what the processor keeps for each boid.
type flight struct{ velocity geom.Vec2 }

type flock struct {
	sky        geom.Rect
	boids      ecs.Reader[Boid]
	transforms ecs.Writer[transform.Transform]
	flights    *schedule.Processor[flight]
	sightings  *grid
	dt         float64
}

func flocking(sky geom.Rect) schedule.System {
	return schedule.System{Name: "flock", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		f := &flock{sky: sky, boids: ecs.Read[Boid](q), transforms: ecs.Write[transform.Transform](q), sightings: newGrid(sky)}
		f.flights = schedule.NewProcessor(s, q, schedule.Tracking[flight]{Generate: f.takeOff})
		fly := f.fly
		return func(c *schedule.Context) {
			// Boids steer by this copy, so workers never read what others write.
			f.sightings.reset()
			for e, flight := range f.flights.All() {
				f.sightings.add(sighting{f.transforms.Peek(e).Position, flight.velocity})
			}
			f.dt = c.Time.Delta
			c.Spread(q, fly)
		}
	}}
}

func (f *flock) takeOff(e ecs.Entity) flight {
	return flight{geom.V(f.boids.Peek(e).Speed, 0).Rotate(f.transforms.Peek(e).Rotation)}
}

func (f *flock) fly(batch ecs.Batch, _ *ecs.Commands) {
	boids, transforms := f.boids.Of(batch), f.transforms.Of(batch)
	for i, e := range batch.Entities() {
		flight, t := f.flights.Data(e), &transforms[i]
		steering := f.steer(sighting{t.Position, flight.velocity}, boids[i].Sight)
		flight.velocity = flight.velocity.Add(steering.Mul(f.dt)).Unit().Mul(boids[i].Speed)
		t.Position, t.Rotation = t.Position.Add(flight.velocity.Mul(f.dt)), flight.velocity.Angle()
	}
}

func (f *flock) steer(self sighting, sight float64) geom.Vec2 {
	const separation, alignment, cohesion, homing = 3, 4, 3, 8
	var apart, heading, middle geom.Vec2
	neighbours := 0.0
	for other := range f.sightings.within(self.position, sight) {
		if toward := other.position.Sub(self.position); toward != (geom.Vec2{}) {
			apart = apart.Sub(toward.Mul(1 / toward.Dot(toward)))
			heading, middle = heading.Add(other.velocity.Sub(self.velocity)), middle.Add(toward)
			neighbours++
		}
	}
	steering := apart.Mul(separation).Add(heading.Mul(alignment).Add(middle.Mul(cohesion)).Mul(1 / max(neighbours, 1)))
	if inner := f.sky.Grow(-4); !inner.Contains(self.position) {
		nearest := geom.V(min(max(self.position.X, inner.Min.X), inner.Max.X), min(max(self.position.Y, inner.Min.Y), inner.Max.Y))
		steering = steering.Add(nearest.Sub(self.position).Mul(homing))
	}
	return steering
}
