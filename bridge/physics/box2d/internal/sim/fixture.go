package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
)

// fixture is one convex outline of a shape, with its leaf in the tree.
type fixture struct {
	// box is tight, skin included. The leaf's box, fat, holds the swept one and has room to move.
	box, fat   tree.Box
	body       *Body
	next, prev *fixture // of the body
	outline
	proxy [1]b2.B2FixtureProxy

	shape    *Shape
	key      uint32 // the shape's id, and then which of its fixtures this is
	contacts *contact
	editedIn uint64 // a batch
	epoch    epoch

	inMoved, inEdited listIndex
	native            b2.B2Fixture
}

func fixtureOf(native *b2.B2Fixture) *fixture { return native.M_userData.(*fixture) }

// swept is the box around all of the body's sweep.
func (f *fixture) swept() *tree.Box { return &f.proxy[0].Aabb }

func (f *fixture) leaf() int { return f.proxy[0].ProxyId }

func (f *fixture) boxAt(xf *b2.B2Transform) tree.Box {
	low := solver.Apply(xf, f.points[0])
	high := low
	for _, point := range f.points[1:] {
		p := solver.Apply(xf, point)
		low.X, low.Y, high.X, high.Y = min(low.X, p.X), min(low.Y, p.Y), max(high.X, p.X), max(high.Y, p.Y)
	}
	return tree.Grow(&tree.Box{LowerBound: b2.B2Vec2(low), UpperBound: b2.B2Vec2(high)}, f.radius)
}

// place gives the fixture the boxes of one that stands where its body is.
func (f *fixture) place() {
	f.box = f.boxAt(&f.body.Native.M_xf)
	*f.swept() = f.box
}

// copyMaterial passes the shape's on to the port and the contacts.
func (f *fixture) copyMaterial() {
	f.native.M_friction, f.native.M_restitution = f.shape.Material.Friction, f.shape.Material.Restitution
	for c := range f.allContacts {
		c.mixMaterials()
	}
}

// addFixtures links them in itself. The port's calls walk the body's fixtures, its contacts
// and all moved leaves once for each fixture that goes, and reset the body's mass.
func (p *pairs) addFixtures(s *Shape) {
	var parts [maxParts]outline
	outlines, b := appendOutlines(parts[:0], &s.Shape), s.body
	s.fixtures = make([]fixture, len(outlines))
	for i := range s.fixtures {
		f := &s.fixtures[i]
		*f = fixture{body: b, outline: outlines[i], shape: s, key: uint32(s.ID)*maxParts + uint32(i), epoch: p.past.epoch}
		f.native = b2.B2Fixture{M_body: &b.Native, M_shape: f.port, M_proxies: f.proxy[:], M_proxyCount: 1, M_isSensor: s.Sensor, M_userData: f}
		f.proxy[0].Fixture = &f.native
		f.copyMaterial()
		f.place()
		f.fat = f.fatBox(vec(b.Native.M_linearVelocity).Mul(p.time.Dt))
		p.linkFixture(f)
		p.past.note((*addedFixture)(f))
		p.markMoved(f)
		p.markEdited(f)
	}
}

func (p *pairs) linkFixture(f *fixture) {
	b := f.body
	if f.prev, f.next, f.native.M_next = nil, b.fixtures, b.Native.M_fixtureList; f.next != nil {
		f.next.prev = f
	}
	b.fixtures, b.Native.M_fixtureList = f, &f.native
	b.Native.M_fixtureCount++
	f.proxy[0].ProxyId = p.tree.Insert(f.fat, f.tags(), &f.proxy[0])
	p.broadPhase().M_proxyCount++
}

func (p *pairs) removeFixtures(s *Shape) {
	for i := range s.fixtures {
		f := &s.fixtures[i]
		for c := range f.allContacts {
			p.removeContact(c)
		}
		p.past.keepFixture(f)
		p.unlinkFixture(f)
		p.past.note((*removedFixture)(f))
	}
	s.fixtures = nil
}

func (p *pairs) unlinkFixture(f *fixture) {
	p.moved.remove(&f.inMoved)
	p.edited.remove(&f.inEdited)
	p.tree.Remove(f.leaf())
	p.broadPhase().M_proxyCount--

	b := f.body
	if f.next != nil {
		f.next.prev = f.prev
	}
	if f.prev != nil {
		f.prev.next, f.prev.native.M_next = f.next, f.native.M_next
	} else {
		b.fixtures, b.Native.M_fixtureList = f.next, f.native.M_next
	}
	b.Native.M_fixtureCount--
}

// markEdited has the next step look at all the fixture's contacts, whether or not they have an awake body.
func (p *pairs) markEdited(f *fixture) {
	p.past.keepFixture(f)
	f.editedIn = p.batch
	p.edited.add(f, &f.inEdited)
}
