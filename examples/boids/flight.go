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

type pilot struct {
	boids      ecs.Reader[Boid]
	transforms ecs.Writer[transform.Transform]
	flights    *schedule.Processor[flight]
	sky        *flock.Sky
	dt         float64
}

func flocking(sky geom.Rect) schedule.System {
	return schedule.System{Name: "flock", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		p := &pilot{boids: ecs.Read[Boid](q), transforms: ecs.Write[transform.Transform](q), sky: flock.NewSky(sky)}
		p.flights = schedule.NewProcessor(s, q, schedule.Tracking[flight]{Generate: p.takeOff})
		fly := p.fly
		return func(c *schedule.Context) {
			// Boids steer by this copy, so workers never read what others write.
			p.sky.Reset()
			for e, flight := range p.flights.All() {
				p.sky.Add(flock.Sighting{Position: p.transforms.Peek(e).Position, Velocity: flight.velocity})
			}
			p.dt = c.Time.Delta
			c.Spread(q, fly)
		}
	}}
}

func (p *pilot) takeOff(e ecs.Entity) flight {
	return flight{geom.V(p.boids.Peek(e).Speed, 0).Rotate(p.transforms.Peek(e).Rotation)}
}

func (p *pilot) fly(batch ecs.Batch, _ *ecs.Commands) {
	boids, transforms := p.boids.Of(batch), p.transforms.Of(batch)
	for i, e := range batch.Entities() {
		flight, t := p.flights.Data(e), &transforms[i]
		steering := p.sky.Steer(flock.Sighting{Position: t.Position, Velocity: flight.velocity}, boids[i].Sight)
		flight.velocity = flight.velocity.Add(steering.Mul(p.dt)).Unit().Mul(boids[i].Speed)
		t.Position, t.Rotation = t.Position.Add(flight.velocity.Mul(p.dt)), flight.velocity.Angle()
	}
}
