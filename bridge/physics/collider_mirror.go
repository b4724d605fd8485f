package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// colliderRecord mirrors one active, enabled Collider, valid or not.
type colliderRecord struct {
	id     contacts.ColliderID
	entity ecs.Entity
	seen   colliderInput

	body   driver.BodyID    // zero while its body is out of the simulation
	toBody geom.Affine      // from the entity's space to the backend body's
	shapes []driver.ShapeID // its pieces; none while it is left out
	cutAt  uint64           // the reading of Bridge.clock when they were last cut
	fault  fault
}

// colliderInput is all that the world says about one collider.
type colliderInput struct {
	collider Collider
	mount
}

// scanColliders suspects the colliders of a batch that differ from the mirror, or
// whose implicit bodies do.
func (b *Bridge) scanColliders(batch ecs.Batch) (known int) {
	colliders, places := b.components.colliders.Of(batch), b.components.placementsOf(batch)
	onBody := b.components.bodies.Reader.Of(batch) != nil
	for i, e := range batch.Entities() {
		c := b.colliders.Of(e)
		if c == nil {
			b.suspects = append(b.suspects, e)
			continue
		}
		known++
		same := c.seen.collider == colliders[i]
		switch {
		case onBody:
			same = same && c.seen.owner == e
		case places.worlds == nil:
			same = same && c.seen.owner.IsZero()
		default:
			same = same && c.seen.mount == b.lineageOf(e).mount
		}
		if c.seen.owner.IsZero() {
			known++
			same = same && b.bodies.Of(e).seen.placement == places.at(i)
		}
		if !same {
			b.suspects = append(b.suspects, e)
		}
	}
	return known
}

// reconcileCollider brings e's collider record and its shapes in line with the world.
func (b *Bridge) reconcileCollider(e ecs.Entity) {
	c := b.colliders.Of(e)
	if !b.watch.colliders.all.Matches(e) {
		if c != nil {
			b.destroyShapes(c, 0)
			b.noteCollider(c)
			b.colliders.Remove(e)
		}
		return
	}
	if c == nil {
		var id contacts.ColliderID
		id, c = b.colliders.Insert(e)
		*c = colliderRecord{id: id, entity: e, shapes: c.shapes}
	}

	in := colliderInput{*b.components.colliders.Peek(e), b.lineageOf(e).mount}
	body, toBody := b.seatOf(e, &in.mount)
	if in == c.seen && body == c.body && toBody == c.toBody {
		return
	}
	if body != c.body {
		b.destroyShapes(c, 0)
	}
	recut := len(c.shapes) == 0 || in.collider.Shape != c.seen.collider.Shape || toBody != c.toBody
	c.seen, c.body, c.toBody = in, body, toBody
	if body != 0 {
		b.reshape(c, recut)
	}
	b.noteCollider(c)
}

// seatOf returns the body that e's shapes go on, or zero if it is out of the
// simulation, and the map into that body's space.
func (b *Bridge) seatOf(e ecs.Entity, m *mount) (driver.BodyID, geom.Affine) {
	if !m.owner.IsZero() {
		e = m.owner
	}
	if r := b.bodies.Of(e); r != nil && r.valid {
		return r.ID, r.stretch.Mul(m.toOwner)
	}
	return 0, geom.Affine{}
}

// reachOf returns the entities whose colliders may be on a body, in the slice that below lends out.
func (b *Bridge) reachOf(r *bodyRecord) []ecs.Entity {
	if r.seen.implicit {
		b.found = append(b.found[:0], r.entity)
		return b.found
	}
	return b.below(r.entity, b.components.bodies.Has)
}

// collidersOn yields the colliders that are on a body. The loop must not call below.
func (b *Bridge) collidersOn(r *bodyRecord) iter.Seq[*colliderRecord] {
	return func(yield func(*colliderRecord) bool) {
		for _, e := range b.reachOf(r) {
			if c := b.colliders.Of(e); c != nil && c.body == r.ID && !yield(c) {
				return
			}
		}
	}
}

// reshape validates a collider and makes its shapes match it.
func (b *Bridge) reshape(c *colliderRecord, recut bool) {
	check, collider := b.check(c.entity, c.fault), &c.seen.collider
	b.checkCollider(&check, c)
	var pieces []driver.Geometry
	if recut && check.passed() {
		pieces = b.cut(&check, c)
	}
	if c.fault = check.found; !check.passed() {
		b.destroyShapes(c, 0)
		return
	}

	shape := driver.Shape{
		Body: c.body, Sensor: collider.Sensor, Filter: collider.filter(),
		Material: driver.Material{Friction: collider.Friction, Restitution: collider.Restitution, SurfaceSpeed: collider.SurfaceSpeed},
	}
	if collider.OneWay {
		// The normal of the top side, which under a shear is not the y axis.
		shape.OneWay = c.toBody.X.Perp().Mul(c.toBody.Det()).Unit()
	}
	if recut {
		c.cutAt = b.clock
		b.setShapes(c, &shape, pieces)
	} else {
		for _, id := range c.shapes {
			shape.Geometry = b.shapes.Rows[id].Geometry
			b.editShape(id, &shape)
		}
	}
	b.reweigh(c.body)
}

func (b *Bridge) checkCollider(check *check, c *colliderRecord) {
	collider := &c.seen.collider
	check.amount("Collider", "Density", collider.Density, maxMagnitude)
	check.amount("Collider", "Friction", collider.Friction, maxMagnitude)
	check.amount("Collider", "Restitution", collider.Restitution, maxMagnitude)
	check.number("Collider", "SurfaceSpeed", collider.SurfaceSpeed, maxMagnitude)
	if c.seen.owner != c.entity && !c.seen.owner.IsZero() {
		check.number("Transform", "Rotation", b.components.locals.Peek(c.entity).Rotation, maxAngle)
		check.placement(c.toBody)
	}
	if collider.OneWay {
		supported(check, "Collider", "OneWay", true, driver.CapOneWay)
	}
	if collider.SurfaceSpeed != 0 {
		supported(check, "Collider", "SurfaceSpeed", collider.SurfaceSpeed, driver.CapSurfaceSpeed)
	}
}

// cut returns the collider's pieces, which are valid until the next call.
func (b *Bridge) cut(check *check, c *colliderRecord) []driver.Geometry {
	shape := c.seen.collider.Shape
	pieces, err := b.cutter.Cut(shape, c.toBody)
	if err != nil && check.fails("Collider", "Shape") {
		check.report(shape, err.Error())
	}
	if len(pieces) > 0 { // they are all of one kind
		first := driver.Shape{Geometry: pieces[0]}
		supported(check, "Collider", "Shape", shape, first.Needs())
	}
	return pieces
}

func (c *Collider) filter() driver.Filter {
	layers := c.Layers
	if layers == 0 {
		layers = DefaultLayer
	}
	return driver.Filter{Layers: uint32(layers), Mask: uint32(^c.Ignore), Group: c.Group}
}

func (c *colliderRecord) senses() bool { return len(c.shapes) > 0 && c.seen.collider.Sensor }

func (b *Bridge) noteCollider(c *colliderRecord) {
	b.contacts.ColliderEdited(c.id, c.entity, c.senses())
}
