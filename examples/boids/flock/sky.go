// Package flock holds the rules of flocking, on plain geometry.
package flock

import "github.com/tandem2d/tandem/ecs/geom"

// Sighting is what other boids see of one.
type Sighting struct{ Position, Velocity geom.Vec2 }

// Sky is a snapshot of a flock. Once it is filled, any number of goroutines may steer by it.
type Sky struct{ grid *grid }

// NewSky returns an empty sky, which boids try to stay in.
func NewSky(area geom.Rect) *Sky { return &Sky{newGrid(area)} }

// Reset empties the sky.
func (s *Sky) Reset() { s.grid.reset() }

// Add puts a boid in the sky.
func (s *Sky) Add(boid Sighting) { s.grid.add(boid) }

// Steer returns the acceleration that keeps a boid with those in sight, clear of them, and in the sky.
func (s *Sky) Steer(self Sighting, sight float64) geom.Vec2 {
	const separation, alignment, cohesion, homing = 3, 4, 3, 8
	var apart, heading, middle geom.Vec2
	neighbours := 0.0
	for other := range s.grid.within(self.Position, sight) {
		if toward := other.Position.Sub(self.Position); toward != (geom.Vec2{}) {
			apart = apart.Sub(toward.Mul(1 / toward.Dot(toward)))
			heading, middle = heading.Add(other.Velocity.Sub(self.Velocity)), middle.Add(toward)
			neighbours++
		}
	}
	steering := apart.Mul(separation).Add(heading.Mul(alignment).Add(middle.Mul(cohesion)).Mul(1 / max(neighbours, 1)))
	if inner := s.grid.area.Grow(-4); !inner.Contains(self.Position) {
		nearest := geom.V(min(max(self.Position.X, inner.Min.X), inner.Max.X), min(max(self.Position.Y, inner.Min.Y), inner.Max.Y))
		steering = steering.Add(nearest.Sub(self.Position).Mul(homing))
	}
	return steering
}
