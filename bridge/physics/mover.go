package physics

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/mover"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

const steepestSlope = 85 * math.Pi / 180

// Mover is a character that [Queries.Move] walks through the world. Keep one for each
// character, as a component or anywhere else: it also remembers what it stands on.
//
// Nothing moves it but the game's calls to Move, and it is not a body.
// To have sensors notice it and bodies bump into it, and to have it drawn between
// steps, give its entity a [Kinematic] body and a [Collider] too.
// It pushes nothing by itself; to push a crate, give an impulse to its [Mover.Wall].
type Mover struct {
	// Shape is a box, circle, capsule or convex polygon of up to 8 points. It neither
	// turns nor scales, and keeps 1.5 cm from what it touches, as resting boxes do.
	Shape geom.Shape
	// Velocity is the game's to steer, gravity included. Move takes out what runs into
	// the ground, a wall or a ceiling. On the ground it is relative to the ground, and
	// the part across Up is the speed along the slope; any part along Up is a jump.
	Velocity geom.Vec2

	// Up is the direction of jumps. Zero means +y.
	Up geom.Vec2
	// MaxSlope is the angle of the steepest ground, up to 85°. Anything steeper is a
	// wall, which the character slides down. Zero means 50°.
	MaxSlope float64
	// StepHeight is the highest step that it walks up, or down without leaving the
	// ground. It keeps to slopes and crosses seams even with none.
	StepHeight float64
	// Ignore lists the layers that it passes through.
	Ignore Layers
	// DropThrough lets it fall through one-way platforms. One move is enough to get it
	// through the one that it stands on.
	DropThrough bool

	state mover.State
}

// Ground returns what the last move left the character standing on, if anything. Of
// the hit, only the entities, Point and Normal are set; so too for Wall and Ceiling.
func (m *Mover) Ground() (Hit, bool) { return hitOf(m.state.Ground) }

// OnGround reports whether the last move left the character standing.
func (m *Mover) OnGround() bool { return !m.state.Ground.Collider.IsZero() }

// Wall returns the wall, or slope too steep to stand on, that the last move ran into.
func (m *Mover) Wall() (Hit, bool) { return hitOf(m.state.Wall) }

// Ceiling returns the ceiling that the last move ran into.
func (m *Mover) Ceiling() (Hit, bool) { return hitOf(m.state.Ceiling) }

// Stuck reports whether the last move found the character inside colliders with no
// near way out, as when it is crushed between a lift and a ceiling. It is
// squeezed through neither, and stays stuck until there is room or it is teleported.
func (m *Mover) Stuck() bool { return m.state.Stuck }

func hitOf(c mover.Contact) (Hit, bool) {
	return Hit{Collider: c.Collider, Body: c.Body, Point: c.Point, Normal: c.Normal}, !c.Collider.IsZero()
}

// Move moves a character by its Velocity for dt seconds, from a position in the
// world, and returns where it ends up. Call it once in each fixed step. The
// colliders at and below self, which may be zero, are not in its way.
//
// The character is pushed out of what it overlaps, slides along what it meets, and
// keeps to the ground unless it jumps. Platforms that move or turn and conveyors
// carry it, and it keeps their speed when it leaves them, until it lands. A platform
// that teleports leaves it behind. If from is over half its height away from where the
// last move ended, it has been teleported itself, and keeps nothing but its Velocity.
//
// Give platforms their targets before the call, or before the parallel system that makes it:
// the character overshoots by one step a change of speed that it cannot yet see.
// On an error the position and the mover stay as they were.
func (q Queries) Move(m *Mover, self ecs.Entity, from geom.Vec2, dt float64) (geom.Vec2, error) {
	if err := q.checkMove(m, self, from, dt); err != nil || dt == 0 {
		return from, err
	}
	s, err := beginSearch(q)
	if err != nil {
		return from, err
	}
	defer s.end()
	pieces, err := s.cutter.Cut(m.Shape, geom.Identity())
	if err != nil {
		return from, q.badMover(self, "Shape", m.Shape, err.Error())
	}
	if len(pieces) > 1 {
		return from, q.badMover(self, "Shape", m.Shape, "be convex, with at most 8 points")
	}
	c := mover.Character{Velocity: m.Velocity, Up: m.Up, MaxSlope: m.MaxSlope, StepHeight: m.StepHeight, DropThrough: m.DropThrough, State: m.state}
	s.surroundings = surroundings{s, self, m.state.Ground.Body, m.Ignore}
	to, err := s.moves.Move(&s.surroundings, &c, &pieces[0], from, dt)
	m.Velocity, m.state = c.Velocity, c.State
	if s.pending == nil {
		s.server.platforms.add(s.server.mirror, c.Ground.Body)
	}
	return to, err
}

func (q Queries) checkMove(m *Mover, self ecs.Entity, from geom.Vec2, dt float64) error {
	switch {
	case !inRange(m.Velocity):
		return q.badMover(self, "Velocity", m.Velocity, fmt.Sprintf("be within %g of 0", maxMagnitude))
	case !inRange(m.Up) || m.Up != (geom.Vec2{}) && m.Up.Len() < minScale:
		return q.badMover(self, "Up", m.Up, "be a direction, or zero for +y")
	case !(m.MaxSlope >= 0 && m.MaxSlope <= steepestSlope):
		return q.badMover(self, "MaxSlope", m.MaxSlope, fmt.Sprintf("be from 0 to %.2f radians", steepestSlope))
	case !(m.StepHeight >= 0 && m.StepHeight <= maxMagnitude):
		return q.badMover(self, "StepHeight", m.StepHeight, fmt.Sprintf("be from 0 to %g", maxMagnitude))
	case !(dt >= 0 && dt <= 1.0/minHz):
		return badArgument("dt", dt, "be from 0 to 1 second")
	}
	return checkPoint("from", from)
}

func (q Queries) badMover(self ecs.Entity, field string, value any, want string) error {
	if self.IsZero() {
		return badArgument("Mover."+field, value, want)
	}
	return &ecs.FieldError{Entity: self, Name: q.view.Name(self), Component: "Mover", Field: field, Value: value, Want: want}
}

// surroundings is the world as one character meets it.
type surroundings struct {
	*search
	self   ecs.Entity
	ground ecs.Entity // the body that it stood on before the move
	ignore Layers
}

func (s *surroundings) AppendObstacles(obstacles []mover.Obstacle, region geom.Rect) ([]mover.Obstacle, error) {
	s.pieces = append(s.pieces[:0], collide.Rect(region))
	err := s.eachNear(geom.Vec2{}, &Filter{Layers: ^s.ignore}, func(_ int, shape shapeView) float64 {
		if Layers(shape.filter.Layers)&^s.ignore == 0 || s.isOwn(shape.collider) {
			return goOn
		}
		o := mover.Obstacle{Collider: shape.collider, Body: shape.owner, Hull: shape.hull(), SurfaceSpeed: shape.speed}
		if shape.oneWay != (geom.Vec2{}) {
			o.OneWay = shape.oneWay.Rotate(shape.pose.Rotation)
		}
		obstacles = append(obstacles, o)
		return goOn
	})
	return obstacles, err
}

func (s *surroundings) isOwn(collider ecs.Entity) bool {
	for !collider.IsZero() && collider != s.self {
		collider = s.server.mirror.world.Parent(collider)
	}
	return !collider.IsZero()
}

func (s *surroundings) Body(e ecs.Entity) (mover.Body, bool) {
	m := s.server.mirror
	r := m.bodies.peekSimulated(e)
	seen, center := r.asPending(), geom.Vec2{}
	if s.pending != nil && s.pending.involves(e) {
		mass, _ := m.components.masses.Get(e)
		seen, center = s.pending.body(e), mass.Center
	} else if seen.dynamic {
		center = r.Mass.Center
	}
	body := mover.Body{Pose: seen.pose, Velocity: seen.velocity, Pivot: seen.pose.Position, PlacedAt: m.step, Static: r == nil || r.Type == driver.StaticBody}
	if seen.dynamic {
		body.Pivot = seen.pose.Apply(center)
	}
	if r != nil && seen.valid && seen.pose == r.Pose { // or else the next push places it
		body.PlacedAt = r.target.jumpedAt
		switch {
		case r.Type != driver.KinematicBody:
		case s.pending != nil:
			m.hierarchy.forget()
			body.Target, body.ToTarget = m.nextTarget(r)
		case e == s.ground: // of others it would know only while another character stood on them
			s.server.platforms.fill(e, m.step, &body)
		}
	}
	return body, seen.valid
}
