package arcade

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Step advances the world by dt seconds.
func (e *Engine) Step(dt float64, out *driver.Results) error {
	e.findContacts()
	for i := range e.bodies {
		e.bodies[i].steer(dt)
	}
	e.measureImpacts()
	for i := range e.bodies {
		e.bodies[i].accelerate(e.world.Gravity, dt)
	}
	e.solveVelocities()
	for i := range e.bodies {
		e.bodies[i].move(dt)
	}
	e.separate()
	e.report(out)
	return nil
}

func (b *body) steer(dt float64) {
	switch {
	case b.course.steps > 0:
		b.Velocity.Linear = b.course.to.Sub(b.Pose.Position).Mul(1 / (dt * float64(b.course.steps)))
	case b.course.active: // it arrived in the last step
		b.stop()
	}
}

func (b *body) accelerate(gravity geom.Vec2, dt float64) {
	if b.Type == driver.DynamicBody {
		b.kick(gravity.Mul(b.GravityScale * b.Mass.Total).Add(b.Force).Add(b.load).Mul(dt))
		b.Velocity.Linear = b.Velocity.Linear.Mul(1 / (1 + dt*b.LinearDamping))
	}
	b.load = geom.Vec2{}
}

func (b *body) move(dt float64) {
	b.Pose.Position = b.Pose.Position.Add(b.Velocity.Linear.Mul(dt))
	if b.course.steps > 0 {
		if b.course.steps--; b.course.steps == 0 {
			b.Pose.Position = b.course.to // exactly, whatever the rounding
		}
	}
}

// report lists the bodies that can move, and how the contacts differ from those of
// the step before.
func (e *Engine) report(out *driver.Results) {
	out.Reset()
	for i := range e.bodies {
		if b := &e.bodies[i]; b.Type != driver.StaticBody { // a free slot counts as static
			out.Bodies = append(out.Bodies, driver.BodyState{ID: b.ID, Pose: b.Pose, Velocity: b.Velocity})
		}
	}
	for _, c := range e.contacts {
		if c.began {
			out.Began = append(out.Began, c.Contact)
		}
	}
	for _, c := range e.previous {
		if _, lasts := slices.BinarySearchFunc(e.contacts, c, byPair); !lasts {
			out.Ended = append(out.Ended, c.Pair)
		}
	}
}
