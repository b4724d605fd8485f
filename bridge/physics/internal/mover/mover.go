// Package mover is the algorithm that walks a character through the world. It only
// reads, and knows the world through the two calls of [World].
//
// A move follows the ground that the character stood on, pushes the character out of
// what it overlaps, and then walks or flies by shape casts, sliding along what it
// meets. All that lasts from one move to the next is in [State].
package mover

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// World is what a move asks about its surroundings.
type World interface {
	// AppendObstacles appends the convex pieces that the character can collide with
	// and that may be in a region, in any order.
	AppendObstacles(obstacles []Obstacle, region geom.Rect) ([]Obstacle, error)
	// Body returns e's body, and false if it is not simulated.
	Body(e ecs.Entity) (Body, bool)
}

// Obstacle is a convex piece of a collider, in world space.
type Obstacle struct {
	Collider, Body ecs.Entity
	Hull           collide.Hull
	// OneWay points out of the only solid side, or is zero.
	OneWay       geom.Vec2
	SurfaceSpeed float64

	bounds geom.Rect
}

// Body is where a body is and how it moves.
type Body struct {
	Pose     geom.Pose
	Velocity driver.Velocity
	// Pivot is the point of the world that it turns about.
	Pivot geom.Vec2
	// PlacedAt differs whenever it has been teleported.
	PlacedAt uint64
	Static   bool

	Target Target
	// ToTarget is its velocity in the coming step, if Target is TargetAhead.
	ToTarget driver.Velocity
}

// Target says whether a kinematic body is being steered by its Transform.
type Target uint8

// The states of a target.
const (
	NoTarget      Target = iota
	TargetAhead          // the coming step moves the body towards it
	TargetReached        // the coming step stops the body, unless it is given another first
)

// Character is the input and the result of a move. See physics.Mover for the fields.
type Character struct {
	Velocity, Up         geom.Vec2
	MaxSlope, StepHeight float64
	DropThrough          bool
	State
}

// State is what a character keeps from its last move.
type State struct {
	Ground, Wall, Ceiling Contact
	Stuck                 bool

	ended      geom.Vec2 // its position
	fallen     float64   // since its highest point in the clear
	attachment groundAttachment
	press      Contact   // what it is stuck in, and the side from which that came
	drift      geom.Vec2 // the velocity, across Up, of the ground that it left
	dropping   bool      // still inside a platform that DropThrough let it into
}

// Contact is where a character met a collider. The zero Contact is none.
type Contact struct {
	Collider, Body ecs.Entity
	Point, Normal  geom.Vec2
}

// Scratch is the memory that moves reuse. The zero Scratch is ready.
type Scratch struct{ obstacles []Obstacle }

// Move moves a character of the given shape for dt seconds, and returns where it ends
// up. After an error the character is as it was.
func (s *Scratch) Move(world World, c *Character, shape *driver.Geometry, from geom.Vec2, dt float64) (geom.Vec2, error) {
	m := move{Character: *c, world: world, obstacles: s.obstacles, dt: dt, position: from, hull: collide.Place(shape, geom.Identity())}
	m.hull.Radius += gap
	m.up = cmp.Or(c.Up, geom.V(0, 1)).Unit()
	m.right = clockwise(m.up)
	m.flat = math.Cos(cmp.Or(c.MaxSlope, defaultMaxSlope)) - 1e-9 // a slope of just the limit is ground
	err := m.run()
	if s.obstacles = m.obstacles; err != nil {
		return from, err
	}
	*c = m.Character
	c.ended = m.position
	return m.position, nil
}
