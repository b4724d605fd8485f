package sim

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// contact is two fixtures that may collide, and whose fat boxes overlap.
type contact struct {
	a, b         *fixture
	bodyA, bodyB *Body

	epoch, impulsesEpoch epoch

	// Once it is removed it stays in memory while it is listed in the awake set, or a restore could revive it.
	removed, listed, revivable bool

	stale    bool // a fixture was edited since its manifold was made
	touching bool
	solid    bool // it touches, and is not passing through a one-way shape
	color    int8
	impacts  uint8 // in this step
	inQueue  listIndex

	pose relativePose // when the manifold was made
	solver.Contact

	impactTime float64
	// The neighbours in the lists of a and of b.
	next, prev [2]*contact
	native     nativeContact
}

// nativeContact is in the port's lists while its contact touches, for users to read.
type nativeContact struct {
	b2.B2Contact
	edges [2]b2.B2ContactEdge
	owner *contact
}

// Evaluate completes the port's interface.
func (n *nativeContact) Evaluate(m *b2.B2Manifold, xfA, xfB b2.B2Transform) {
	*m = b2.B2Manifold{}
	manifold(m, n.owner.a, &xfA, n.owner.b, &xfB)
}

func (c *contact) key() uint64 { return pairKey(c.a, c.b) }

func (c *contact) pair() driver.Pair {
	a, b := driver.ShapeID(c.a.key/maxParts), driver.ShapeID(c.b.key/maxParts)
	return driver.Pair{A: min(a, b), B: max(a, b)}
}

func (c *contact) side(f *fixture) int {
	if c.a == f {
		return 0
	}
	return 1
}

func (c *contact) other(f *fixture) *fixture {
	if c.a == f {
		return c.b
	}
	return c.a
}

func (c *contact) awake() bool { return c.bodyA.awake || c.bodyB.awake }

// allContacts yields them in an order that must not reach a result. The one in hand may be removed.
func (f *fixture) allContacts(yield func(*contact) bool) {
	for c := f.contacts; c != nil; {
		next := c.next[c.side(f)]
		if !yield(c) {
			return
		}
		c = next
	}
}

func (p *pairs) addContact(a, b *fixture) *contact {
	if a.kind > b.kind || a.kind == b.kind && a.key > b.key {
		a, b = b, a
	}
	c := p.newContact()
	c.a, c.b, c.bodyA, c.bodyB, c.color = a, b, a.body, b.body, solver.NoColor
	c.A, c.B, c.RadiusA, c.RadiusB = &a.body.Native, &b.body.Native, a.radius, b.radius
	c.epoch, c.impulsesEpoch = p.past.epoch, p.past.epoch
	c.mixMaterials()
	p.linkContact(c)
	p.past.note((*addedContact)(c))
	return c
}

func (p *pairs) linkContact(c *contact) {
	for side, f := range [...]*fixture{c.a, c.b} {
		first := f.contacts
		if c.prev[side], c.next[side] = nil, first; first != nil {
			first.prev[first.side(f)] = c
		}
		f.contacts = c
	}
	c.removed, p.keys[c.key()] = false, struct{}{}
}

func (p *pairs) removeContact(c *contact) {
	if c.touching {
		p.past.keepContact(c)
		p.touches.endTouch(c)
	}
	p.unlinkContact(c)
	p.past.note((*removedContact)(c))
	c.revivable = p.past.newest != nil
	p.release(c)
}

func (p *pairs) unlinkContact(c *contact) {
	for side, f := range [...]*fixture{c.a, c.b} {
		next, prev := c.next[side], c.prev[side]
		if next != nil {
			next.prev[next.side(f)] = prev
		}
		if prev != nil {
			prev.next[prev.side(f)] = next
		} else {
			f.contacts = next
		}
	}
	delete(p.keys, c.key())
	c.removed = true
}

func (c *contact) mixMaterials() {
	a, b := &c.a.shape.Material, &c.b.shape.Material
	c.Friction, c.Restitution = math.Sqrt(a.Friction*b.Friction), max(a.Restitution, b.Restitution)
	c.SurfaceSpeed = a.SurfaceSpeed + b.SurfaceSpeed
	if c.touching {
		c.showNative()
	}
}

// showNative copies what users may read.
func (c *contact) showNative() {
	n := &c.native
	n.M_friction, n.M_restitution, n.M_tangentSpeed = c.Friction, c.Restitution, c.SurfaceSpeed
	n.M_flags = b2.B2Contact_Flag.E_touchingFlag
	n.SetEnabled(c.solid)
}

func (t *touches) beginTouch(c *contact) {
	t.count(c, +1)
	t.setTouching(c, true)
}

func (t *touches) endTouch(c *contact) {
	t.dropColor(c)
	t.count(c, -1)
	t.setTouching(c, false)
	c.solid = false
}

func (t *touches) setTouching(c *contact, touching bool) {
	switch {
	case touching && !c.touching:
		t.linkNative(c)
	case !touching && c.touching:
		t.unlinkNative(c)
	}
	c.touching = touching
}

func (t *touches) linkNative(c *contact) {
	n, manager := &c.native, &t.Native.M_contactManager
	n.owner, n.M_fixtureA, n.M_fixtureB, n.M_manifold = c, &c.a.native, &c.b.native, &c.Manifold
	n.M_nodeA, n.M_nodeB, n.M_prev, n.M_next = &n.edges[0], &n.edges[1], nil, manager.M_contactList
	if n.M_next != nil {
		n.M_next.SetPrev(n)
	}
	manager.M_contactList = n
	manager.M_contactCount++
	bodies := [...]*b2.B2Body{c.A, c.B}
	for side, body := range bodies {
		e := &n.edges[side]
		*e = b2.B2ContactEdge{Other: bodies[1-side], Contact: n, Next: body.M_contactList}
		if e.Next != nil {
			e.Next.Prev = e
		}
		body.M_contactList = e
	}
}

// unlinkNative is not the port's Destroy, which copies both fixtures several times, and wakes their bodies.
func (t *touches) unlinkNative(c *contact) {
	n, manager := &c.native, &t.Native.M_contactManager
	if n.M_next != nil {
		n.M_next.SetPrev(n.M_prev)
	}
	if n.M_prev != nil {
		n.M_prev.SetNext(n.M_next)
	} else {
		manager.M_contactList = n.M_next
	}
	manager.M_contactCount--
	for side, body := range [...]*b2.B2Body{c.A, c.B} {
		e := &n.edges[side]
		if e.Next != nil {
			e.Next.Prev = e.Prev
		}
		if e.Prev != nil {
			e.Prev.Next = e.Next
		} else {
			body.M_contactList = e.Next
		}
	}
	*n = nativeContact{}
}
