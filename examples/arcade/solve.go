package arcade

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	velocityPasses = 8
	positionPasses = 3
	slop           = 0.005 // overlap that is left alone, so that a resting contact lasts
	correction     = 0.5   // the share of any further overlap that one pass removes
	leastBounce    = 1.0   // slower impacts do not bounce, so that balls come to rest
)

// A contact is the driver's record, and what the solver keeps about it.
type contact struct {
	driver.Contact
	friction, restitution float64
	grip                  float64 // the impulse along the surface
	began                 bool
}

// inverseMass is zero for a body that contacts and loads cannot move.
func (b *body) inverseMass() float64 {
	if b.Type != driver.DynamicBody {
		return 0
	}
	return 1 / b.Mass.Total
}

func (b *body) kick(impulse geom.Vec2) {
	b.Velocity.Linear = b.Velocity.Linear.Add(impulse.Mul(b.inverseMass()))
}

// ends returns a contact's bodies, and the impulse that changes the speed between
// them by 1 m/s.
func (e *Engine) ends(c *contact) (a, b *body, mass float64) {
	a, b = &e.bodies[e.shapes[c.A].Body], &e.bodies[e.shapes[c.B].Body]
	return a, b, 1 / (a.inverseMass() + b.inverseMass())
}

func closing(a, b *body, along geom.Vec2) float64 {
	return a.Velocity.Linear.Sub(b.Velocity.Linear).Dot(along)
}

func exchange(a, b *body, impulse geom.Vec2) {
	a.kick(impulse.Neg())
	b.kick(impulse)
}

// measureImpacts comes before gravity acts, or each bounce would gain a step's worth of speed.
func (e *Engine) measureImpacts() {
	for i := range e.contacts {
		c := &e.contacts[i]
		a, b, _ := e.ends(c)
		c.Speed = max(closing(a, b, c.Normal), 0)
	}
}

// solveVelocities corrects each contact in turn, several times over. A contact that
// lasts starts from the impulses that it had, which is what lets a stack stand still.
func (e *Engine) solveVelocities() {
	for i := range e.contacts {
		c := &e.contacts[i]
		if before, lasts := slices.BinarySearchFunc(e.previous, *c, byPair); lasts {
			c.Impulse, c.grip = e.previous[before].Impulse, e.previous[before].grip
		} else {
			c.began = true
		}
		a, b, _ := e.ends(c)
		exchange(a, b, c.Normal.Mul(c.Impulse).Add(c.Normal.Perp().Mul(c.grip)))
	}
	for range velocityPasses {
		for i := range e.contacts {
			e.solve(&e.contacts[i])
		}
	}
}

// solve limits the step's total impulses, not each change to them, so that a later
// pass can take back what an earlier one overdid.
func (e *Engine) solve(c *contact) {
	a, b, mass := e.ends(c)
	bounce := 0.0
	if c.Speed > leastBounce {
		bounce = c.restitution * c.Speed
	}
	impulse := max(c.Impulse+mass*(closing(a, b, c.Normal)+bounce), 0)
	exchange(a, b, c.Normal.Mul(impulse-c.Impulse))

	tangent, limit := c.Normal.Perp(), c.friction*impulse
	grip := min(max(c.grip+mass*closing(a, b, tangent), -limit), limit)
	exchange(a, b, tangent.Mul(grip-c.grip))
	c.Impulse, c.grip = impulse, grip
}

// separate moves overlapping bodies apart. It leaves their velocities alone, so it
// throws nothing about.
func (e *Engine) separate() {
	for range positionPasses {
		for i := range e.contacts {
			c := &e.contacts[i]
			if _, normal, depth := overlap(e.place(&e.shapes[c.A]), e.place(&e.shapes[c.B])); depth > slop {
				a, b, mass := e.ends(c)
				push := normal.Mul(correction * (depth - slop) * mass)
				a.Pose.Position = a.Pose.Position.Sub(push.Mul(a.inverseMass()))
				b.Pose.Position = b.Pose.Position.Add(push.Mul(b.inverseMass()))
			}
		}
	}
}
