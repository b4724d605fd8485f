package rig

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// UnitBox returns a solid collider of one metre square, which weighs a kilogram.
func UnitBox() physics.Collider { return physics.Solid(geom.Box(1, 1)) }

// Ball returns a solid collider one metre across.
func Ball() physics.Collider { return physics.Solid(geom.Circle(0.5)) }

// Moving returns a velocity without spin.
func Moving(x, y float64) physics.Velocity { return physics.Velocity{Linear: geom.V(x, y)} }

// Under spawns a child of parent.
func (s *Sim) Under(parent ecs.Entity, components ...any) ecs.Entity {
	e := s.Spawn(components...)
	s.Adopt(e, parent)
	return e
}

// Adopt sets a parent, which must succeed.
func (s *Sim) Adopt(child, parent ecs.Entity) {
	s.T.Helper()
	s.Check(s.SetParent(child, parent))
}

// Floor turns on a gravity of 10, and returns a static floor 40 wide whose top is at y = 0.
func (s *Sim) Floor() ecs.Entity {
	s.Settings.Gravity = geom.V(0, -10)
	return s.Spawn(transform.At(0, -0.5), physics.Static(), physics.Solid(geom.Box(40, 1)))
}

// SleeperOnFloor returns a unit box at rest at x = 5 on a Floor. It is asleep if
// the backend lets bodies sleep.
func (s *Sim) SleeperOnFloor() (box, floor ecs.Entity) {
	s.T.Helper()
	floor = s.Floor()
	box = s.Spawn(transform.At(5, 0.5), physics.Dynamic(), UnitBox())
	s.Run(90)
	if s.Can(driver.CapSleep) && !s.Bodies.MustGet(box).Asleep {
		s.T.Fatalf("a box that has rested on a floor for 90 steps is still awake")
	}
	return box, floor
}

// Position returns where e is in the world.
func (s *Sim) Position(e ecs.Entity) geom.Vec2 {
	return ecs.Read[transform.World](s.World).MustGet(e).Origin
}

// Velocity returns e's linear velocity.
func (s *Sim) Velocity(e ecs.Entity) geom.Vec2 { return s.Velocities.MustGet(e).Linear }

// Mass returns what the bridge says e weighs.
func (s *Sim) Mass(e ecs.Entity) physics.Mass { return ecs.Read[physics.Mass](s.World).MustGet(e) }

// DrawnAt returns where e is drawn, alpha of the way from one step to the next.
func (s *Sim) DrawnAt(e ecs.Entity, alpha float64) geom.Vec2 {
	ecs.WriteResource[schedule.Time](s.World).Alpha = alpha
	return transform.DrawnOf(s.World).Affine(e).Origin
}

// Snapshot returns all that the backend holds.
func (s *Sim) Snapshot() *driver.Snapshot {
	var held driver.Snapshot
	s.Check(s.Backend.Inspect(&held))
	return &held
}

// Held returns e's body as the backend has it.
func (s *Sim) Held(e ecs.Entity) driver.Body {
	s.T.Helper()
	id := s.Bridge.BodyID(e)
	bodies := s.Snapshot().Bodies
	i := slices.IndexFunc(bodies, func(b driver.Body) bool { return b.ID == id })
	if i < 0 {
		s.T.Fatalf("the backend holds no body for %v", e)
	}
	return bodies[i]
}

// SentBy returns how many records reach the backend during f.
func (s *Sim) SentBy(f func()) int {
	before := s.Backend.Sent
	f()
	return s.Backend.Sent - before
}
