package sim

import (
	b2 "github.com/ByteArena/box2d"
)

// Lend notes that a user is about to reach into the port's world through a body, and keeps what
// they may change.
func (w *World) Lend(b *Body) {
	w.lent = true
	w.Keep(b)
	if p := &w.past; p.newest != nil && !p.newest.keptAll {
		p.newest.keptAll = true
		for _, m := range w.movable {
			w.Keep(m.item)
		}
		for _, m := range w.Joints.ofUser {
			w.Joints.KeepJoint(m.item)
		}
	}
}

// AdoptNative catches up with the joints and teleports that a user has made there. It must come before any edit.
func (w *World) AdoptNative() {
	w.Joints.adopt()
	w.adoptTeleports()
}

// adoptWakes looks at every body that can move: from one, a user can reach and wake any other.
func (w *World) adoptWakes() {
	if !w.lent {
		return
	}
	w.lent = false
	w.visits.Bodies += len(w.movable)
	for _, m := range w.movable {
		if b := m.item; b.has(b2.B2Body_Flags.E_awakeFlag) {
			w.Awake.Rouse(b)
		} else if b.awake {
			w.Awake.Sleep(b)
		}
	}
}

// adoptTeleports mends the tree after the port's SetTransform has moved leaves in it.
func (w *World) adoptTeleports() {
	broad := w.broadPhase()
	if broad.M_moveCount == 0 {
		return
	}
	w.pairs.tree.Retag()
	for _, leaf := range broad.M_moveBuffer[:broad.M_moveCount] {
		node := &w.pairs.tree.M_nodes[leaf]
		f := fixtureOf(node.UserData.(*b2.B2FixtureProxy).Fixture)
		w.pairs.markMoved(f)
		f.fat = node.Aabb
		w.SetPose(f.body, f.body.State().Pose)
	}
	broad.M_moveCount = 0
}
