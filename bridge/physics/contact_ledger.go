package physics

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

type linkID uint32

// link is what is known of one pair of colliders.
type link struct {
	contact.Pair // as last announced; the bodies are zero until it is first settled
	impact       contact.Impact
	nodes        [nodesPerLink]node

	pieces   int32 // pairs of their shapes that touch
	open     bool  // it has had a begin and no end
	met      bool  // some of their shapes met in this step, if only briefly
	parted   bool  // the backend saw the last of their shapes part in this step
	held     bool  // it is open on the strength of its geometry alone
	doubtful bool  // in ledger.doubtful
}

// node puts a link in the list of one entity that it names. A nodeID is the link's
// id times nodesPerLink, plus the node's slot.
type node struct{ previous, next nodeID }

type nodeID uint32

// The slots of a link's nodes. That of a body is unused if it is the collider too.
const (
	colliderSlot = iota
	bodySlot
	otherSlot
	otherBodySlot
	nodesPerLink
)

// named returns the entity whose list the node in a slot is on, or zero.
func (l *link) named(slot nodeID) ecs.Entity {
	switch {
	case l.Body.IsZero():
	case slot == colliderSlot:
		return l.Collider
	case slot == otherSlot:
		return l.Other
	case slot == bodySlot && l.Body != l.Collider:
		return l.Body
	case slot == otherBodySlot && l.OtherBody != l.Other:
		return l.OtherBody
	}
	return ecs.Entity{}
}

// pairKey holds the serials of two colliders, the older first.
type pairKey struct{ older, younger uint64 }

func keyOf(a, b ecs.Entity) pairKey {
	return pairKey{min(a.Serial(), b.Serial()), max(a.Serial(), b.Serial())}
}

// ledger holds links, to be found by their pair or by any entity that they name.
// It knows entities only, so it outlives shapes, backends and bridges.
type ledger struct {
	pool[linkID, link]
	byPair map[pairKey]linkID
	// lists holds each list's first node, by entity index. An entity shares its list
	// with any that had its index, until their links are settled.
	lists []nodeID

	doubtful []linkID // may have to begin, end or change hands
	held     int
}

// between returns the link of two colliders, in doubt. A new one is seen from the
// older. Pointers to other links are no longer valid.
func (g *ledger) between(a, b ecs.Entity) *link {
	key := keyOf(a, b)
	id, known := g.byPair[key]
	if !known {
		if g.byPair == nil {
			g.byPair = map[pairKey]linkID{}
		}
		if a.Compare(b) > 0 {
			a, b = b, a
		}
		var l *link
		id, l = g.add()
		*l, g.byPair[key] = link{Pair: contact.Pair{Collider: a, Other: b}}, id
	}
	g.doubt(id)
	return &g.rows[id]
}

func (g *ledger) doubt(id linkID) {
	if l := &g.rows[id]; !l.doubtful {
		l.doubtful, g.doubtful = true, append(g.doubtful, id)
	}
}

// doubtAround doubts the links that name e, and reports whether there are any.
func (g *ledger) doubtAround(e ecs.Entity) (found bool) {
	for id := range g.around(e) {
		g.doubt(id)
		found = true
	}
	return found
}

// forgetPieces doubts every link, and assumes that none of their shapes touch.
func (g *ledger) forgetPieces() {
	for i := range g.rows {
		if l := &g.rows[i]; !l.Collider.IsZero() {
			l.pieces = 0
			g.doubt(linkID(i))
		}
	}
}

// around yields the links that name e, the latest first, and the slot that does.
func (g *ledger) around(e ecs.Entity) iter.Seq2[linkID, nodeID] {
	return func(yield func(linkID, nodeID) bool) {
		if e.Index() >= len(g.lists) {
			return
		}
		for at := g.lists[e.Index()]; at != 0; at = g.node(at).next {
			id, slot := linkID(at/nodesPerLink), at%nodesPerLink
			if g.rows[id].named(slot) == e && !yield(id, slot) {
				return
			}
		}
	}
}

func (g *ledger) node(id nodeID) *node { return &g.rows[id/nodesPerLink].nodes[id%nodesPerLink] }

// file moves a link to the lists of the entities in pair.
func (g *ledger) file(id linkID, pair contact.Pair) {
	g.unfile(id)
	l := &g.rows[id]
	l.Pair = pair
	for slot := range nodeID(nodesPerLink) {
		e, at := l.named(slot), nodeID(id)*nodesPerLink+slot
		if e.IsZero() {
			continue
		}
		g.lists = lengthened(g.lists, e.Index()+1)
		first := &g.lists[e.Index()]
		if *first != 0 {
			g.node(*first).previous = at
		}
		l.nodes[slot], *first = node{next: *first}, at
	}
}

func (g *ledger) unfile(id linkID) {
	l := &g.rows[id]
	for slot := range nodeID(nodesPerLink) {
		e, n := l.named(slot), l.nodes[slot]
		if e.IsZero() {
			continue
		}
		if n.next != 0 {
			g.node(n.next).previous = n.previous
		}
		if n.previous != 0 {
			g.node(n.previous).next = n.next
		} else {
			g.lists[e.Index()] = n.next
		}
	}
}

func (g *ledger) setHeld(l *link, held bool) {
	switch {
	case held && !l.held:
		g.held++
	case l.held && !held:
		g.held--
	}
	l.held = held
}

// endStep clears the doubts, and drops the links of which nothing is left.
func (g *ledger) endStep() {
	for _, id := range g.doubtful {
		l := &g.rows[id]
		l.doubtful, l.met, l.parted = false, false, false
		l.impact.Speed, l.impact.Impulse = 0, 0
		if !l.open && l.pieces == 0 {
			g.unfile(id)
			delete(g.byPair, keyOf(l.Collider, l.Other))
			l.Pair = contact.Pair{}
			g.retire(id)
		}
	}
	g.doubtful = g.doubtful[:0]
	g.recycle()
}
