package sim

import (
	"slices"

	b2 "github.com/ByteArena/box2d"
)

// Lend notes that a user is about to reach into the port's world.
func (w *World) Lend() { w.lent = true }

// AdoptNative catches up with the joints and teleports that a user has made there. It must come before any edit.
func (w *World) AdoptNative() {
	w.adoptJoints()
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
			w.Rouse(b)
		} else if b.awake {
			w.Sleep(b)
		}
	}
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
		joints.ofUser.add(j, &j.inOfUser)
		joints.userKeys++
	}
	if w.Native.M_jointCount == len(joints.byNative) {
		return
	}
	for i := len(joints.ofUser) - 1; i >= 0; i-- {
		j := joints.ofUser[i].item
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
