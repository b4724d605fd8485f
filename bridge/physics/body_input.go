package physics

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// bodyInput is all that the world says about one body.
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

// placement is where an entity is in the world.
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

// holds reports whether a row is at a placement. For a root it builds none, which would cost more than the comparison.
func (p *placements) holds(i int, at *placement) bool {
	if p.worlds != nil {
		return *at == nestedPlacement(&p.worlds[i])
	}
	local := &p.locals[i]
	return !at.nested && at.pose.Position == local.Position && at.pose.Rotation == local.Rotation && at.x == local.Scale
}

// compare marks dirty the bodies of a batch that differ from the mirror, and returns how many have a record.
func (m *bodyMirror) compare(batch ecs.Batch) (known int) {
	c := &m.components
	bodies, masses, places := c.bodies.Reader.Of(batch), c.masses.Reader.Of(batch), c.placementsOf(batch)
	velocities, scaled := c.velocities.Reader.Of(batch), c.gravities.Of(batch) != nil
	forced := c.constantForces.Of(batch) != nil
	for i, e := range batch.Entities() {
		r := m.PeekOf(e)
		if r == nil || r.synced.implicit {
			m.dirty = append(m.dirty, e)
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
		switch synced := &r.synced; {
		case !places.holds(i, &synced.placement) || synced.body != bodies[i] || synced.mass != masses[i] || synced.gravity != gravity || synced.force != force:
			m.dirty = append(m.dirty, e)
		case synced.velocity == velocity:
		case r.is(driver.DynamicBody):
			m.steered = append(m.steered, e)
		default:
			m.dirty = append(m.dirty, e)
		}
	}
	return known
}

// read returns what the world says about e's body, or false if it should have none.
func (m *bodyMirror) read(e ecs.Entity) (in bodyInput, ok bool) {
	c := &m.components
	switch {
	case c.liveBodies.Matches(e):
		in.body, in.mass, in.gravity = *c.bodies.Peek(e), *c.masses.Peek(e), c.gravityOf(e)
		in.velocity, _ = c.velocities.Get(e)
		in.force = c.constantForceOf(e)
	case m.collides(e) && m.hierarchy.chainOf(e).owner.IsZero():
		in.body, in.gravity, in.implicit = Static(), 1, true
	default:
		return in, false
	}
	in.placement = m.hierarchy.placementOf(e)
	return in, true
}

// appendRemoved appends the entities that have a record, but that no scan would meet.
func (m *bodyMirror) appendRemoved(entities []ecs.Entity) []ecs.Entity {
	for _, r := range m.PeekAll() {
		if m.PeekOf(r.entity) == r && !r.synced.implicit && !m.components.liveBodies.Matches(r.entity) {
			entities = append(entities, r.entity)
		}
	}
	return entities
}

// body requires a body that can be simulated.
func (c *check) body(in *bodyInput, stretch geom.Affine) {
	if in.body.Type > StaticBody && c.fails("Body", "Type") {
		c.report(in.body.Type, "be dynamic, kinematic or static")
	}
	c.amount("Body", "Mass", in.body.Mass, maxMass)
	c.amount("Body", "LinearDamping", in.body.LinearDamping, maxMagnitude)
	c.amount("Body", "AngularDamping", in.body.AngularDamping, maxMagnitude)
	c.number("GravityScale", "Factor", in.gravity, maxMagnitude)
	c.number("Transform", "Rotation", in.pose.Rotation, maxAngle)
	c.placement(geom.Affine{X: stretch.X, Y: stretch.Y, Origin: in.pose.Position})

	velocity := in.driverVelocity()
	c.vector("Velocity", "Linear", velocity.Linear)
	c.number("Velocity", "Angular", velocity.Angular, maxMagnitude)

	if in.body.Bullet {
		supported(c, "Body", "Bullet", true, driver.CapBullets)
	}
	if in.pose.Rotation != 0 {
		supported(c, "Transform", "Rotation", in.pose.Rotation, driver.CapRotation)
	}
	if velocity.Angular != 0 {
		supported(c, "Velocity", "Angular", velocity.Angular, driver.CapRotation)
	}
}

// takesTargets reports whether a new pose is a target for the body, and not a teleport.
func (in *bodyInput) takesTargets() bool { return in.body.Type == KinematicBody && !in.body.Teleport }

// teleportsChildren reports whether the kinematic bodies below jump with a new pose. They do
// not for a static body unless it asks, since it may be the anchor by which a game steers its platforms.
func (in *bodyInput) teleportsChildren() bool { return in.body.Teleport || in.body.Type == DynamicBody }

func (in *bodyInput) driverVelocity() driver.Velocity {
	if in.body.Type == StaticBody {
		return driver.Velocity{}
	}
	return driver.Velocity(in.velocity)
}

func (t BodyType) driverType() driver.BodyType {
	return [...]driver.BodyType{DynamicBody: driver.DynamicBody, KinematicBody: driver.KinematicBody, StaticBody: driver.StaticBody}[t]
}
