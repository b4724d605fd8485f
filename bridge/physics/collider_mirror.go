package physics

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// There is a collider record for every active, enabled Collider, valid or not. It has shapes
// only while it is valid and so is its body, and then the backend holds exactly those. Shapes
// are edited in place where they can be, so that their contacts carry on. The contact tracker
// hears of every change of a record.

type colliderMirror struct {
	*shared
	dense.Table[contacts.ColliderID, colliderRecord]
	shapes   dense.Pool[driver.ShapeID, contacts.Shape]
	bodies   *bodyMirror
	terrains *terrainMirror
	contacts *contacts.Tracker

	cutter outline.Cutter // scratch
}

type colliderRecord struct {
	id     contacts.ColliderID
	entity ecs.Entity
	synced colliderInput

	body    driver.BodyID    // zero while its body is out of the simulation
	toBody  geom.Affine      // from the entity's space to the backend body's
	shapes  []driver.ShapeID // its pieces
	cutAt   uint64           // when they were last cut
	memo    outline.Memo
	fault   fault
	terrain *terrainRecord // while it has a terrain, and a shape
}

// colliderInput is all that the world says about one collider.
type colliderInput struct {
	collider Collider
	attachment
	terrain   Terrain // if it has one, that takes the place of the Collider
	onDynamic bool    // the terrain's body is
}

func (m *colliderMirror) newHistory(depth int) history.Owner {
	return history.Owners{
		m.NewHistory(depth, dense.Records[contacts.ColliderID, colliderRecord]{Copy: func(to, from *colliderRecord) {
			*to, to.shapes = *from, append(to.shapes[:0], from.shapes...)
		}}),
		m.shapes.NewHistory(depth, dense.Records[driver.ShapeID, contacts.Shape]{}),
	}
}

func (s *shared) readCollider(e ecs.Entity) colliderInput {
	in := colliderInput{attachment: s.hierarchy.chainOf(e).attachment, terrain: s.terrainOf(e)}
	if s.components.colliders.Enabled(e) {
		in.collider = *s.components.colliders.Peek(e)
	}
	if in.terrain != nil && !in.owner.IsZero() {
		in.onDynamic = s.components.bodies.Peek(in.owner).Type == DynamicBody
	}
	return in
}

// compare marks dirty the colliders of a batch that differ from the mirror, or whose
// implicit bodies do. It returns how many records of both kinds the batch has.
func (m *colliderMirror) compare(batch ecs.Batch) (known int) {
	colliders, places := m.components.colliders.Of(batch), m.components.placementsOf(batch)
	onBody := m.components.bodies.Reader.Of(batch) != nil
	for i, e := range batch.Entities() {
		c := m.PeekOf(e)
		if c == nil {
			m.dirty = append(m.dirty, e)
			continue
		}
		known++
		same := c.synced.collider == colliders[i] && c.synced.terrain == nil
		switch {
		case onBody:
			same = same && c.synced.owner == e
		case places.worlds == nil:
			same = same && c.synced.owner.IsZero()
		default:
			same = same && c.synced.attachment == m.hierarchy.chainOf(e).attachment
		}
		if c.synced.owner.IsZero() {
			known++
			same = same && places.holds(i, &m.bodies.PeekOf(e).synced.placement)
		}
		if !same {
			m.dirty = append(m.dirty, e)
		}
	}
	return known
}

// appendRemoved appends the entities that have a record, but that no scan would meet.
func (m *colliderMirror) appendRemoved(entities []ecs.Entity) []ecs.Entity {
	for _, c := range m.PeekAll() {
		if m.PeekOf(c.entity) == c && !m.components.liveColliders.Matches(c.entity) {
			entities = append(entities, c.entity)
		}
	}
	return entities
}

// reconcile brings e's record and its shapes in line with the world.
func (m *colliderMirror) reconcile(e ecs.Entity) {
	c := m.Of(e)
	if !m.collides(e) {
		if c != nil {
			m.destroyShapes(c, 0)
			m.tellContacts(c)
			m.Remove(e)
		}
		return
	}
	if c == nil {
		var id contacts.ColliderID
		id, c = m.Insert(e)
		*c = colliderRecord{id: id, entity: e, shapes: c.shapes}
	}

	in := m.readCollider(e)
	var body driver.BodyID
	var toBody geom.Affine
	if r := m.bodies.PeekOf(cmp.Or(in.owner, e)); r != nil && r.valid {
		body, toBody = r.ID, r.stretch.Mul(in.toOwner)
	}
	if in == c.synced && body == c.body && toBody == c.toBody {
		return
	}
	if body != c.body || (in.terrain == nil) != (c.synced.terrain == nil) {
		m.destroyShapes(c, 0)
	}
	if in.terrain != nil {
		m.reconcileTerrain(c, &in, body, toBody)
		return
	}
	recut := len(c.shapes) == 0 || in.collider.Shape != c.synced.collider.Shape || toBody != c.toBody
	c.synced, c.body, c.toBody = in, body, toBody
	if body != 0 {
		m.reshape(c, recut)
	}
	m.tellContacts(c)
}

// reconcileTerrain is the rest of reconcile for a terrain. An edit of its parts concerns only what is near them.
func (m *colliderMirror) reconcileTerrain(c *colliderRecord, in *colliderInput, body driver.BodyID, toBody geom.Affine) {
	if in.collider != (Collider{}) && (c.synced.collider == Collider{} || c.synced.terrain == nil) {
		m.world.Report(fmt.Errorf("%s has terrain such as tiles, so its Collider is left out; put that on a child", m.world.Describe(c.entity)))
	}
	check := m.check(c.entity, c.fault)
	if c.synced, c.body, c.toBody = *in, body, toBody; body != 0 {
		all := driver.Filter{Layers: uint32(AllLayers), Mask: uint32(AllLayers)}
		bounds := driver.Shape{Body: body, Sensor: true, Filter: all, Geometry: check.terrainBounds(in, toBody)}
		if c.fault = check.found; check.passed() {
			m.setBounds(c, &bounds)
			if m.terrains.reconcile(c) {
				m.tellContacts(c)
			}
			return
		}
	}
	m.destroyShapes(c, 0)
	m.tellContacts(c)
}

func (m *colliderMirror) tellContacts(c *colliderRecord) {
	m.contacts.ColliderEdited(c.id, c.entity, c.senses())
}

// senses reports whether the collider is simulated, and is a sensor or has parts that are.
func (c *colliderRecord) senses() bool {
	if c.terrain != nil {
		return c.terrain.sensors
	}
	return len(c.shapes) > 0 && c.synced.collider.Sensor
}

// reshape validates a collider and makes its shapes match it.
func (m *colliderMirror) reshape(c *colliderRecord, recut bool) {
	check := m.check(c.entity, c.fault)
	check.collider(&c.synced, c.toBody)
	var pieces []driver.Geometry
	if recut {
		pieces = check.cut(&m.cutter, &c.memo, c.synced.collider.Shape, c.toBody)
	}
	if c.fault = check.found; !check.passed() {
		m.destroyShapes(c, 0)
		return
	}
	shape := c.synced.collider.driverShape(c.toBody)
	if shape.Body = c.body; recut {
		c.cutAt = m.step
		m.setShapes(c, &shape, pieces)
	} else {
		for _, id := range c.shapes {
			shape.Geometry = m.shapes.Peek(id).Geometry
			m.editShape(id, &shape)
		}
	}
	m.bodies.shapesChanged(c.body)
}

// on yields the colliders that are on a body, for reading. The loop must not call hierarchy.below.
func (m *colliderMirror) on(r *bodyRecord) iter.Seq[*colliderRecord] {
	return func(yield func(*colliderRecord) bool) {
		for _, e := range m.bodies.colliderEntities(r) {
			if c := m.PeekOf(e); c != nil && c.body == r.ID && !yield(c) {
				return
			}
		}
	}
}

// solidsOn yields the shapes of a dynamic body that are no sensors, on the same terms.
func (m *colliderMirror) solidsOn(r *bodyRecord) iter.Seq[*contacts.Shape] {
	return func(yield func(*contacts.Shape) bool) {
		for c := range m.on(r) {
			for _, id := range c.shapes {
				if shape := m.shapes.Peek(id); !shape.Sensor && !yield(shape) {
					return
				}
			}
		}
	}
}

// massOf works out a body's mass. Only a dynamic body has any, so editing one
// collider of a large static level does not visit the others.
func (m *colliderMirror) massOf(r *bodyRecord) Mass {
	if r.Type != driver.DynamicBody {
		return Mass{}
	}
	var sum massSum
	for c := range m.on(r) {
		m.addMass(&sum, c)
	}
	return sum.total(r.synced.body.Mass)
}

func (m *colliderMirror) addMass(sum *massSum, c *colliderRecord) {
	for _, id := range c.shapes {
		sum.add(&m.shapes.Peek(id).Geometry, &c.synced.collider)
	}
}

// endOf returns the body that e has or is a collider of.
func (m *colliderMirror) endOf(e ecs.Entity) end {
	if r := m.bodies.simulated(e); r != nil {
		return end{r, r.stretch}
	}
	if c := m.PeekOf(e); c != nil && c.body != 0 && m.bodies.Peek(c.body).inBackend && (c.synced.owner == e || len(c.shapes) > 0) {
		return end{m.bodies.At(c.body), c.toBody}
	}
	return end{toBody: geom.Identity()}
}

// retryInvalid marks dirty the colliders that a new backend may be able to take, and
// has the sensors look again for what the old one did not find.
func (m *colliderMirror) retryInvalid() {
	for _, c := range m.All() {
		switch {
		case m.Of(c.entity) != c:
		case c.fault != (fault{}): // it has no shapes, so it can be taken off its body
			c.body, m.dirty = 0, append(m.dirty, c.entity)
		case c.synced.collider.Sensor || c.terrain != nil:
			m.tellContacts(c)
		}
	}
}
