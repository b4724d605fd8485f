package sim

import (
	"slices"

	b2 "github.com/ByteArena/box2d"
)

// Lend notes that a user is about to reach into the port's world.
func (w *World) Lend() { w.lent = true }

// AdoptNative catches up with what a user has done there. It must come before any edit.
func (w *World) AdoptNative() {
	w.adoptJoints()
	w.adoptTeleports()
	if !w.lent {
		return
	}
	// From one body a user can reach and wake any other, and the port tells nobody.
	w.lent = false
	w.visits.Bodies += len(w.movable)
	for _, m := range w.movable {
		if b := m.item; b.has(b2.B2Body_Flags.E_awakeFlag) {
			w.rouse(b)
		} else if b.awake {
			w.Sleep(b)
		}
	}
	w.batch++ // or the next edits would not disturb these sleepers
}

func (w *World) adoptJoints() {
	joints := &w.joints
	// The port puts new joints at the head of its list.
	var fresh []b2.B2JointInterface
	for native := w.Native.M_jointList; native != nil && joints.byNative[native] == nil; native = native.GetNext() {
		fresh = append(fresh, native)
	}
	for _, native := range slices.Backward(fresh) {
		j := new(Joint)
		w.register(j, firstUserKey+joints.userKeys, native)
		joints.ofUser, joints.userKeys = append(joints.ofUser, j), joints.userKeys+1
	}
	if w.Native.M_jointCount == len(joints.byNative) {
		return
	}
	for _, j := range slices.Clone(joints.ofUser) {
		if edge := j.Native.GetEdgeA(); edge.Prev == nil && j.a.Native.M_jointList != edge {
			w.unregister(j)
		}
	}
}

// adoptTeleports mends the tree after the port's SetTransform has moved leaves in it.
func (w *World) adoptTeleports() {
	broad := w.broadPhase()
	if broad.M_moveCount == 0 {
		return
	}
	w.tree.Retag()
	for _, leaf := range broad.M_moveBuffer[:broad.M_moveCount] {
		node := &w.tree.M_nodes[leaf]
		f := fixtureOf(node.UserData.(*b2.B2FixtureProxy).Fixture)
		f.fat = node.Aabb
		w.markMoved(f)
		w.SetPose(f.body, f.body.State().Pose)
	}
	broad.M_moveCount = 0
}
