package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// shape is the user data of the one or more fixtures that make it up.
type shape struct {
	driver.Shape
	owner *body
	// stale holds the fields that its fixtures and contacts have yet to follow.
	stale driver.ShapeFields
}

// needsNewFixtures are the fields that the port cannot change in place. Turning
// a sensor solid over a sleeper, for one, panics in the next step.
const needsNewFixtures = driver.FieldGeometry | driver.FieldSensor

func shapeOf(fixture *b2.B2Fixture) *shape { return fixture.M_userData.(*shape) }

// filter stands in for the port's, which has only 16 layers. It keeps sensors out
// of all contacts, which leaves them as entries in the broad phase.
type filter struct{}

// ShouldCollide is called by the port for each new or flagged pair of fixtures.
func (filter) ShouldCollide(fixtureA, fixtureB *b2.B2Fixture) bool {
	a, b := shapeOf(fixtureA), shapeOf(fixtureB)
	return !a.Sensor && !b.Sensor && a.Filter.Collides(b.Filter)
}

func (s *scene) createShape(def *driver.Shape) {
	created := &shape{Shape: *def, owner: s.bodies.get(def.Body)}
	s.shapes.add(def.ID, created)
	created.createFixtures()
	if !def.Sensor {
		created.owner.native.SetAwake(true)
	}
}

func (s *scene) destroyShapes(ids []driver.ShapeID, out *driver.Results) {
	if len(ids) == 0 {
		return
	}
	for _, id := range ids {
		s.markStale(s.shapes.take(id), needsNewFixtures)
	}
	s.reviseShapes()
	out.Ended = s.contacts.endOrphans(s.shapes, out.Ended)
}

func (s *scene) editShapes(edits []driver.ShapeEdit) {
	for i := range edits {
		edited := s.shapes.get(edits[i].ID)
		edited.copyFields(&edits[i].Shape, edits[i].Changed)
		s.markStale(edited, edits[i].Changed)
	}
	s.reviseShapes()
	for i := range edits {
		edited := s.shapes[edits[i].ID]
		if edited.stale.HasAny(needsNewFixtures) {
			edited.createFixtures()
		}
		edited.stale = 0
	}
}

func (sh *shape) copyFields(to *driver.Shape, changed driver.ShapeFields) {
	if changed.HasAny(driver.FieldGeometry) {
		sh.Geometry = to.Geometry
	}
	if changed.HasAny(driver.FieldSensor) {
		sh.Sensor = to.Sensor
	}
	if changed.HasAny(driver.FieldFilter) {
		sh.Filter = to.Filter
	}
	if changed.HasAny(driver.FieldMaterial) {
		sh.Material = to.Material
	}
	if changed.HasAny(driver.FieldOneWay) {
		sh.OneWay = to.OneWay
	}
}

func (s *scene) markStale(sh *shape, fields driver.ShapeFields) {
	sh.stale |= fields
	owner := sh.owner
	if !sh.Sensor {
		owner.wake()
	}
	if !owner.reshaped {
		owner.reshaped, s.reshaped = true, append(s.reshaped, owner)
	}
}

// reviseShapes brings fixtures and contacts in line with the stale shapes, in one
// walk for each body. The port's own calls walk the body's fixtures, its contacts
// and all moved proxies once for each fixture, and reset the body's mass.
func (s *scene) reviseShapes() {
	removed := false
	for _, b := range s.reshaped {
		b.reshaped = false
		removed = s.reviseFixtures(b.native) || removed
		s.reviseContacts(b.native)
	}
	s.reshaped = emptied(s.reshaped)
	if removed {
		forgetRemovedProxies(s.broadPhase())
	}
}

func (s *scene) reviseFixtures(native *b2.B2Body) (removed bool) {
	for link := &native.M_fixtureList; *link != nil; {
		fixture := *link
		sh := shapeOf(fixture)
		if sh.stale.HasAny(needsNewFixtures) {
			removeProxies(s.broadPhase(), fixture)
			*link = fixture.M_next
			native.M_fixtureCount--
			removed = true
			continue
		}
		if sh.stale.HasAny(driver.FieldMaterial) {
			fixture.M_friction, fixture.M_restitution = sh.Material.Friction, sh.Material.Restitution
		}
		if sh.stale.HasAny(driver.FieldFilter) {
			touchProxies(s.broadPhase(), fixture)
		}
		link = &fixture.M_next
	}
	return removed
}

func (s *scene) reviseContacts(native *b2.B2Body) {
	for edge := native.M_contactList; edge != nil; {
		contact, other := edge.Contact, edge.Other
		edge = edge.Next
		a, b := shapesOf(contact)
		stale := a.stale | b.stale
		if stale == 0 {
			continue
		}
		if contact.IsTouching() {
			other.SetAwake(true)
			if stale.HasAny(driver.FieldOneWay) {
				s.contacts.reconsider(pairOf(a, b))
			}
		}
		if stale.HasAny(needsNewFixtures) {
			s.world.M_contactManager.Destroy(contact)
			continue
		}
		mixMaterials(contact, a, b)
		contact.FlagForFiltering()
	}
}

func mixMaterials(contact b2.B2ContactInterface, a, b *shape) {
	contact.SetFriction(b2.B2MixFriction(a.Material.Friction, b.Material.Friction))
	contact.SetRestitution(max(a.Material.Restitution, b.Material.Restitution))
	contact.SetTangentSpeed(a.Material.SurfaceSpeed + b.Material.SurfaceSpeed)
}
