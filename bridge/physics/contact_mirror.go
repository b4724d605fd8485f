package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

// contactReach is the widest gap across which any engine keeps a contact: both
// skins, and as much again for its slop.
const contactReach = 4 * driver.Skin

// forgetContacts must go with every Reset of the backend. The contacts stay open
// until the new one confirms them, or their colliders move apart.
func (b *Bridge) forgetContacts() {
	b.events.contacts.forgetPieces()
	b.events.edited = true
}

// doubtAround notes an edit that could matter to what a collider or body touches.
func (b *Bridge) doubtAround(e ecs.Entity) {
	contacts, overlaps := b.events.contacts.doubtAround(e), b.events.overlaps.doubtAround(e)
	b.events.edited = b.events.edited || contacts || overlaps
}

// noteBodyEdits looks through the batch for teleports and changes of type.
func (b *Bridge) noteBodyEdits() {
	for i := range b.batch.EditBodies {
		edit := &b.batch.EditBodies[i]
		r := &b.bodies.rows[edit.ID]
		if edit.Changed.HasAny(driver.FieldPose | driver.FieldType) {
			b.doubtAround(r.entity)
		}
		if edit.Changed.HasAny(driver.FieldPose) {
			b.stirBody(r)
		}
	}
}

func (b *Bridge) linkOf(pair driver.Pair) *link {
	return b.events.contacts.between(b.shapes.rows[pair.A].collider, b.shapes.rows[pair.B].collider)
}

// bookApplied takes off the pieces that went with destroyed shapes. That is no
// parting: their colliders may be back in the same place with other shapes.
func (b *Bridge) bookApplied() {
	for _, pair := range b.applied.Ended {
		l := b.linkOf(pair)
		l.pieces = max(l.pieces-1, 0)
	}
}

// bookStep counts the step's contacts by link, and returns how many it looked at.
func (b *Bridge) bookStep() (visited int) {
	began, ended := b.stepped.Began, b.stepped.Ended
	// So that not even the rounding of a sum depends on the backend's order.
	slices.SortFunc(began, func(x, y driver.Contact) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
	for i := range began {
		b.bookBegin(&began[i])
	}
	for _, pair := range ended {
		l := b.linkOf(pair)
		l.pieces = max(l.pieces-1, 0)
		l.parted = l.pieces == 0
	}
	return len(began) + len(ended) + b.doubtHeld()
}

// bookBegin keeps where the fastest of a link's pieces hit, and adds up their impulses.
func (b *Bridge) bookBegin(piece *driver.Contact) {
	l := b.linkOf(piece.Pair)
	if !l.met || piece.Speed > l.impact.Speed {
		l.impact.Point, l.impact.Normal, l.impact.Speed = piece.Point, piece.Normal, piece.Speed
		if b.shapes.rows[piece.A].collider == l.Collider {
			l.impact.Normal = piece.Normal.Neg()
		}
	}
	l.impact.Impulse += piece.Impulse
	l.pieces++
	l.met = true
}

// doubtHeld doubts the held links of the bodies that moved, since the backend will
// not say when those part.
func (b *Bridge) doubtHeld() (visited int) {
	g := &b.events.contacts
	if g.held == 0 {
		return 0
	}
	for _, body := range b.moving {
		for id := range g.around(b.bodies.rows[body].entity) {
			if g.rows[id].held {
				g.doubt(id)
			}
		}
	}
	return len(b.moving)
}

func (b *Bridge) judgeContact(l *link) (contact.Pair, bool) {
	m, possible := b.canCollide(l)
	held := possible && l.open && l.pieces == 0 && b.stillTouch(&m, l.parted)
	b.events.contacts.setHeld(l, held)
	if !possible {
		return contact.Pair{}, false
	}
	return m.pair(), l.pieces > 0 || held
}

// stillTouch decides for an open contact that the backend does not vouch for.
func (b *Bridge) stillTouch(m *meeting, parted bool) bool {
	oneWay := m.collider.seen.collider.OneWay || m.other.seen.collider.OneWay
	// A shape that has just shrunk by a hair is about to settle again.
	if recut := max(m.collider.cutAt, m.other.cutAt) == b.clock-1; parted && (oneWay || !recut) {
		return false
	}
	gap := b.gapOf(m)
	passingThrough := oneWay && gap < -contactReach
	return gap <= contactReach && !passingThrough && !b.jointForbids(m)
}

// meeting is what the mirror holds of a link's two sides.
type meeting struct {
	collider, other *colliderRecord
	body, otherBody *bodyRecord
}

func (m *meeting) pair() contact.Pair {
	return contact.Pair{Collider: m.collider.entity, Body: m.body.entity, Other: m.other.entity, OtherBody: m.otherBody.entity}
}

func (m *meeting) sensed() bool {
	return m.collider.seen.collider.Sensor || m.other.seen.collider.Sensor
}

// canMeet reports whether a link's colliders are simulated and heed each other.
func (b *Bridge) canMeet(l *link) (meeting, bool) {
	x, y := b.colliders.of(l.Collider), b.colliders.of(l.Other)
	if x == nil || y == nil || len(x.shapes) == 0 || len(y.shapes) == 0 {
		return meeting{}, false
	}
	m := meeting{x, y, &b.bodies.rows[x.body], &b.bodies.rows[y.body]}
	return m, x.body != y.body && x.seen.collider.filter().Collides(y.seen.collider.filter())
}

func (b *Bridge) canCollide(l *link) (meeting, bool) {
	m, ok := b.canMeet(l)
	return m, ok && !m.sensed() && (m.body.Type == driver.DynamicBody || m.otherBody.Type == driver.DynamicBody)
}

func (b *Bridge) jointForbids(m *meeting) bool {
	x, y := m.body, m.otherBody
	if x.Type != driver.DynamicBody { // the ground is likely to have far more joints
		x, y = y, x
	}
	for id := range b.joints.links.on(x.entity) {
		if j := &b.joints.rows[id]; j.held && !j.CollideConnected && (j.A == x.ID && j.B == y.ID || j.A == y.ID && j.B == x.ID) {
			return true
		}
	}
	return false
}

// gapOf returns the signed distance between two colliders. Beyond contactReach it
// may return any greater number.
func (b *Bridge) gapOf(m *meeting) float64 {
	gap, at, otherAt := math.Inf(1), m.body.Pose.Affine(), m.otherBody.Pose.Affine()
	for _, id := range m.collider.shapes {
		piece := collide.Place(&b.shapes.rows[id].Geometry, at)
		near := piece.Bounds().Grow(contactReach)
		for _, otherID := range m.other.shapes {
			if geometry := &b.shapes.rows[otherID].Geometry; near.Overlaps(geometry.Bounds(otherAt)) {
				other := collide.Place(geometry, otherAt)
				gap = min(gap, collide.Distance(&piece, &other).Distance)
			}
		}
	}
	return gap
}
