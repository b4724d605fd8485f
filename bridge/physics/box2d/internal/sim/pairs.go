package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// pairs is the broad phase: every two fixtures that may collide and whose fat boxes
// overlap have a contact, once those in moved have been looked up.
type pairs struct {
	moved bag[fixture]
	keys  map[uint64]struct{} // of all contacts
	spare []*contact

	searches []search
}

// search looks up fixturesPerSearch of the moved fixtures.
type search struct {
	tree.Searcher
	found [][2]*fixture
	_     [64]byte // keeps workers off each other's cache lines
}

const fixturesPerSearch = 32

func (w *World) markMoved(f *fixture) { w.pairs.moved.add(f, &f.inMoved) }

func (w *World) findPairs() {
	p := &w.pairs
	p.searches = solver.Resized(p.searches, (len(p.moved)+fixturesPerSearch-1)/fixturesPerSearch)
	w.pool.Run((*searchPairs)(w), len(p.searches), 2)
	for i := range p.searches {
		s := &p.searches[i]
		for _, found := range s.found {
			// The contacts of an edited fixture wait for a step, which may never come.
			if c := w.addContact(found[0], found[1]); c.awake() && c.a.inEdited|c.b.inEdited == 0 {
				w.enlist(c)
			}
		}
		w.visits.TreeNodes += s.Visited
		s.found, s.Visited = emptied(s.found), 0
	}
	for p.moved.pop() != nil {
		w.visits.Fixtures++
	}
}

type searchPairs World

func (w *searchPairs) Run(from, to int) {
	p := &w.pairs
	for i := from * fixturesPerSearch; i < min(to*fixturesPerSearch, len(p.moved)); i++ {
		s, f := &p.searches[i/fixturesPerSearch], p.moved[i].item
		s.Search(w.tree, &f.fat, f.mask(), func(proxy *b2.B2FixtureProxy) {
			other := fixtureOf(proxy.Fixture)
			if other.inMoved != 0 && other.key <= f.key { // its own search finds the pair
				return
			}
			if _, paired := p.keys[pairKey(f, other)]; !paired && mayCollide(f, other) {
				s.found = append(s.found, [2]*fixture{f, other})
			}
		})
	}
}

func pairKey(a, b *fixture) uint64 { return uint64(min(a.key, b.key))<<32 | uint64(max(a.key, b.key)) }

func (w *World) enlist(c *contact) { w.awake.contacts.add(c.key(), c, &c.listed) }

func mayCollide(a, b *fixture) bool {
	if !a.body.dynamic() {
		a, b = b, a // the ground may have any number of joints
	}
	if a.body == b.body || !a.body.dynamic() || a.kind == edgeKind && b.kind == edgeKind || !a.shape.Filter.Collides(b.shape.Filter) {
		return false
	}
	for edge := a.body.Native.M_jointList; edge != nil; edge = edge.Next {
		if edge.Other == &b.body.Native && !edge.Joint.IsCollideConnected() {
			return false
		}
	}
	return true
}

// refilter brings a fixture's contacts in line with a change in what it may collide with.
func (w *World) refilter(f *fixture) {
	for c := range f.allContacts {
		if !mayCollide(c.a, c.b) {
			w.removeContact(c)
		}
	}
	w.tree.SetTags(f.leaf(), f.tags())
	w.markMoved(f)
	w.markEdited(f)
}

// tags are the fixture's layers, folded into the low 16 bits, and into the high 16 too
// if its body is dynamic. A sensor has none, which keeps it out of all contacts.
func (f *fixture) tags() uint32 {
	layers := f.fold(f.shape.Filter.Layers)
	if f.body.dynamic() {
		layers |= layers << 16
	}
	return layers
}

// mask has a bit in common with the tags of all that the fixture may collide with.
func (f *fixture) mask() uint32 {
	mask := f.fold(f.shape.Filter.Mask)
	if f.body.kind != driver.DynamicBody {
		mask <<= 16
	}
	return mask
}

func (f *fixture) fold(layers uint32) uint32 {
	switch {
	case f.shape.Sensor:
		return 0
	case f.shape.Filter.Group > 0: // it overrides the layers
		return 0xffff
	default:
		return layers&0xffff | layers>>16
	}
}

// minSpare and the shares of the live contacts keep a count that swings from allocating, and let memory follow one that falls.
const minSpare = 16

func (p *pairs) newContact() *contact {
	if len(p.spare) == 0 {
		for range minSpare + len(p.keys)/8 {
			p.spare = append(p.spare, new(contact))
		}
	}
	last := len(p.spare) - 1
	c := p.spare[last]
	p.spare[last], p.spare = nil, p.spare[:last]
	return c
}

func (p *pairs) recycle(c *contact) {
	*c = contact{}
	p.spare = append(p.spare, c)
	if most := 64*minSpare + len(p.keys); len(p.spare) > most {
		clear(p.spare[most:])
		p.spare = p.spare[:most]
	}
}
