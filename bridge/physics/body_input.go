package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// bodyInput is all that the world says about one body. Whenever the bridge writes
// a component it updates the record's copy too, so any difference is a user's edit.
type bodyInput struct {
	body    Body
	mass    Mass
	gravity float64
	force   ConstantForce
	// implicit marks the static body of a collider that has no Body above it.
	implicit bool
	placement
	velocity Velocity
}

// placement is where the world shows an entity.
type placement struct {
	// For a root, x is the scale and y is unused, which saves write-back a sine and
	// a cosine. Otherwise they are the axes of the entity's World.
	x, y   geom.Vec2
	nested bool
	pose   geom.Pose
}

func rootPlacement(local *transform.Transform) placement {
	return placement{pose: geom.Pose{Position: local.Position, Rotation: local.Rotation}, x: local.Scale}
}

func nestedPlacement(placed *transform.World) placement {
	return placement{pose: placed.Pose(), x: placed.X, y: placed.Y, nested: true}
}

// placements reads the placements of a batch.
type placements struct {
	locals []transform.Transform
	worlds []transform.World // nil for roots
}

func (c *components) placementsOf(batch ecs.Batch) placements {
	if c.hasParent.Of(batch) != nil {
		return placements{worlds: c.worlds.Of(batch)}
	}
	return placements{locals: c.locals.Reader.Of(batch)}
}

func (p *placements) at(i int) placement {
	if p.worlds != nil {
		return nestedPlacement(&p.worlds[i])
	}
	return rootPlacement(&p.locals[i])
}

// scanBodies suspects the bodies of a batch that differ from the mirror.
func (b *Bridge) scanBodies(batch ecs.Batch) (known int) {
	c := &b.components
	bodies, masses, places := c.bodies.Reader.Of(batch), c.masses.Reader.Of(batch), c.placementsOf(batch)
	velocities, scaled := c.velocities.Reader.Of(batch), c.gravities.Of(batch) != nil
	forced := c.constantForces.Of(batch) != nil
	for i, e := range batch.Entities() {
		r := b.bodies.Of(e)
		if r == nil || r.seen.implicit {
			b.suspects = append(b.suspects, e)
			continue
		}
		known++
		velocity, gravity, force := Velocity{}, 1.0, ConstantForce{}
		if velocities != nil {
			velocity = velocities[i]
		}
		if scaled {
			gravity = c.gravityOf(e)
		}
		if forced {
			force = c.constantForceOf(e)
		}
		if seen := &r.seen; seen.placement != places.at(i) || seen.velocity != velocity ||
			seen.body != bodies[i] || seen.mass != masses[i] || seen.gravity != gravity || seen.force != force {
			b.suspects = append(b.suspects, e)
		}
	}
	return known
}

func (c *components) gravityOf(e ecs.Entity) float64 {
	if c.gravities.Enabled(e) {
		return c.gravities.Peek(e).Factor
	}
	return 1
}

// readBody returns what the world says about e's body, or false if it should have none.
func (b *Bridge) readBody(e ecs.Entity) (in bodyInput, ok bool) {
	c := &b.components
	switch {
	case b.watch.bodies.all.Matches(e):
		in.body, in.mass, in.gravity = *c.bodies.Peek(e), *c.masses.Peek(e), c.gravityOf(e)
		in.velocity, _ = c.velocities.Get(e)
		in.force = c.constantForceOf(e)
	case b.watch.colliders.all.Matches(e) && b.lineageOf(e).owner.IsZero():
		in.body, in.gravity, in.implicit = Static(), 1, true
	default:
		return in, false
	}
	if c.hasParent.Has(e) {
		in.placement = nestedPlacement(c.worlds.Peek(e))
	} else {
		in.placement = rootPlacement(c.locals.Peek(e))
	}
	return in, true
}

// checkBody reports whether the body that r has seen can be simulated.
func (b *Bridge) checkBody(r *bodyRecord) bool {
	c, in := b.check(r.entity, r.fault), &r.seen
	if in.body.Type > StaticBody && c.fails("Body", "Type") {
		c.report(in.body.Type, "be dynamic, kinematic or static")
	}
	c.amount("Body", "Mass", in.body.Mass, maxMass)
	c.amount("Body", "LinearDamping", in.body.LinearDamping, maxMagnitude)
	c.amount("Body", "AngularDamping", in.body.AngularDamping, maxMagnitude)
	c.number("GravityScale", "Factor", in.gravity, maxMagnitude)
	c.number("Transform", "Rotation", in.pose.Rotation, maxAngle)
	c.placement(geom.Affine{X: r.stretch.X, Y: r.stretch.Y, Origin: in.pose.Position})

	velocity := in.driverVelocity()
	c.vector("Velocity", "Linear", velocity.Linear)
	c.number("Velocity", "Angular", velocity.Angular, maxMagnitude)

	if in.body.Bullet {
		supported(&c, "Body", "Bullet", true, driver.CapBullets)
	}
	if in.pose.Rotation != 0 {
		supported(&c, "Transform", "Rotation", in.pose.Rotation, driver.CapRotation)
	}
	if velocity.Angular != 0 {
		supported(&c, "Velocity", "Angular", velocity.Angular, driver.CapRotation)
	}
	r.fault = c.found
	return c.passed()
}

func (in *bodyInput) driverVelocity() driver.Velocity {
	if in.body.Type == StaticBody {
		return driver.Velocity{}
	}
	return driver.Velocity(in.velocity)
}

func (t BodyType) driverType() driver.BodyType {
	return [...]driver.BodyType{DynamicBody: driver.DynamicBody, KinematicBody: driver.KinematicBody, StaticBody: driver.StaticBody}[t]
}
