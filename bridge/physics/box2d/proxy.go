package box2d

import (
	"slices"

	b2 "github.com/ByteArena/box2d"
)

// The broad phase keeps a tree of proxies, one for each fixture, and a buffer of
// those that moved, in which the next step looks for new pairs.

func (s *scene) broadPhase() *b2.B2BroadPhase { return &s.world.M_contactManager.M_broadPhase }

// seekContacts has the next step look again for pairs that were refused before.
func (s *scene) seekContacts(native *b2.B2Body) {
	for fixture := native.M_fixtureList; fixture != nil; fixture = fixture.M_next {
		touchProxies(s.broadPhase(), fixture)
	}
	s.changed = true
}

func touchProxies(broad *b2.B2BroadPhase, fixture *b2.B2Fixture) {
	for _, proxy := range fixture.M_proxies[:fixture.M_proxyCount] {
		broad.TouchProxy(proxy.ProxyId)
	}
}

// removeProxies leaves out the port's search of the move buffer, which makes
// destroying new bodies quadratic. Call forgetRemovedProxies before the tree grows.
func removeProxies(broad *b2.B2BroadPhase, fixture *b2.B2Fixture) {
	for _, proxy := range fixture.M_proxies[:fixture.M_proxyCount] {
		broad.M_tree.DestroyProxy(proxy.ProxyId)
		broad.M_tree.M_nodes[proxy.ProxyId].UserData = nil // or the free node keeps the body alive
		broad.M_proxyCount--
	}
	fixture.M_proxyCount = 0
}

func forgetRemovedProxies(broad *b2.B2BroadPhase) {
	nodes := broad.M_tree.M_nodes
	kept := slices.DeleteFunc(broad.M_moveBuffer[:broad.M_moveCount], func(id int) bool {
		return id == b2.E_nullProxy || nodes[id].UserData == nil
	})
	broad.M_moveCount = len(kept)
}

// boundMoveBuffer drops repeats, or edits to a paused world would grow the buffer
// for ever. Its order does not matter: the port sorts the pairs that it finds.
func boundMoveBuffer(broad *b2.B2BroadPhase) {
	if broad.M_moveCount > 2*broad.M_proxyCount {
		moved := broad.M_moveBuffer[:broad.M_moveCount]
		slices.Sort(moved)
		broad.M_moveCount = len(slices.Compact(moved))
	}
}
