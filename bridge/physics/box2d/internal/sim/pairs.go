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
	*common
	awake   *Awake
	touches *touches

	tree   tree.Tree
	moved  bag[fixture]
	edited bag[fixture]        // their contacts are out of date, even between sleepers
	keys   map[uint64]struct{} // of all contacts
	spare  []*contact

	searches []search
}

// search looks up fixturesPerSearch of the moved fixtures.
type search struct {
	tree.Searcher
	found [][2]*fixture
	_     [64]byte // keeps workers off each other's cache lines
}

const fixturesPerSearch = 32

func (p *pairs) markMoved(f *fixture) {
	p.past.keepFixture(f)
	p.moved.add(f, &f.inMoved)
}

func (p *pairs) find() {
	p.searches = solver.Resized(p.searches, (len(p.moved)+fixturesPerSearch-1)/fixturesPerSearch)
	p.pool.Run((*searchPairs)(p), len(p.searches), 2)
	for i := range p.searches {
		s := &p.searches[i]
		for _, found := range s.found {
			// The contacts of an edited fixture wait for a step, which may never come.
			if c := p.addContact(found[0], found[1]); c.awake() && c.a.inEdited|c.b.inEdited == 0 {
				p.awake.enlist(c)
			}
		}
		p.visits.TreeNodes += s.Visited
		s.found, s.Visited = emptied(s.found), 0
	}
	for _, m := range p.moved {
		p.past.keepFixture(m.item)
	}
	for p.moved.pop() != nil {
		p.visits.Fixtures++
	}
}

type searchPairs pairs

func (p *searchPairs) Run(from, to int) {
	for i := from * fixturesPerSearch; i < min(to*fixturesPerSearch, len(p.moved)); i++ {
		s, f := &p.searches[i/fixturesPerSearch], p.moved[i].item
		s.Search(&p.tree, &f.fat, f.partners(), f.shape.Filter, func(proxy *b2.B2FixtureProxy) {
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
func (p *pairs) refilter(f *fixture) {
	for c := range f.allContacts {
		if !mayCollide(c.a, c.b) {
			p.removeContact(c)
		}
	}
	p.tree.SetTags(f.leaf(), f.tags())
	p.markMoved(f)
	p.markEdited(f)
}

func (f *fixture) tags() tree.Tags {
	switch {
	case f.shape.Sensor:
		return tree.Tags{Filter: f.shape.Filter, Kinds: tree.Sensor}
	case f.body.dynamic():
		return tree.Tags{Filter: f.shape.Filter, Kinds: tree.Dynamic}
	case f.shape.SolverOnly:
		return tree.Tags{Filter: f.shape.Filter, Kinds: tree.Hidden}
	default:
		return tree.Tags{Filter: f.shape.Filter, Kinds: tree.Fixed}
	}
}

// partners returns the kinds of shape that the fixture can have a contact with.
func (f *fixture) partners() tree.Kinds {
	switch {
	case f.shape.Sensor:
		return 0
	case f.body.dynamic():
		return tree.Dynamic | tree.Fixed | tree.Hidden
	default:
		return tree.Dynamic
	}
}

// Probe adds a probe's candidates to out. It only reads the world.
func (w *World) Probe(probe *driver.Probe, out *driver.Candidates) {
	w.pairs.tree.Probe(probe, out, func(proxy *b2.B2FixtureProxy) driver.ShapeID { return fixtureOf(proxy.Fixture).shape.ID })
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

// release recycles a contact if it is removed and nothing holds it.
func (p *pairs) release(c *contact) {
	if !c.removed || c.listed || c.revivable {
		return
	}
	*c = contact{}
	p.spare = append(p.spare, c)
	if most := 64*minSpare + len(p.keys); len(p.spare) > most {
		clear(p.spare[most:])
		p.spare = p.spare[:most]
	}
}
