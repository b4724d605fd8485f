package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// There are three ways to wake a body. The next step passes each on to all that touches it or is joined to it.
//
//	         is for                      restarts its time at rest   if this batch put it to sleep
//	Rouse    contacts, joints and loads  no                          wakes it
//	Wake     an edit of the body         yes                         wakes it
//	Disturb  an edit beside it           yes                         leaves it

func (b *Body) asleep() bool { return !b.awake && b.kind != driver.StaticBody }

// Wake wakes a body that was edited.
func (w *World) Wake(b *Body) {
	b.sleptIn, b.Native.M_sleepTime = 0, 0
	w.Rouse(b)
}

// Disturb wakes a body unless this batch has put it to sleep.
func (w *World) Disturb(b *Body) {
	if b.sleptIn == w.batch {
		b.Native.SetAwake(false) // the port's joints wake their bodies when they are edited
	} else {
		w.Wake(b)
	}
}

// DisturbNeighbours disturbs all that touches a body or is joined to it.
func (w *World) DisturbNeighbours(b *Body) {
	for f := b.fixtures; f != nil; f = f.next {
		w.disturbTouching(f)
	}
	for edge := b.Native.M_jointList; edge != nil; edge = edge.Next {
		w.Disturb(BodyOf(edge.Other))
	}
}

// disturbTouching goes by the boxes for a body that was put to sleep since the last step, as by a load.
// EndBatch has found its pairs with all that has not moved since.
func (w *World) disturbTouching(f *fixture) {
	for c := range f.allContacts {
		other := c.other(f)
		if c.touching || other.body.inStopped != 0 && f.body.movedIn != w.batch && tree.Overlap(&f.box, &other.box) {
			w.Disturb(other.body)
		}
	}
}

// Rouse wakes a sleeper, and leaves an awake body as it is.
func (w *World) Rouse(b *Body) {
	b.Native.M_flags |= b2.B2Body_Flags.E_awakeFlag
	if b.asleep() {
		b.awake = true
		w.woken.add(b, &b.inWoken)
	}
}

// wakeJoined drops the joints that no longer act, wakes both ends of the others, and enlists all that has woken.
func (w *World) wakeJoined() {
	joints := &w.awake.joints
	w.visits.Joints += len(joints.members)
	for i, m := range joints.members {
		if j := m.item; j.acts() {
			w.Rouse(j.a)
			w.Rouse(j.b)
		} else {
			joints.drop(&joints.members[i], &j.listed)
		}
	}
	w.enlistWoken()
}

// enlistWoken brings the bodies that have woken into the awake sets, and wakes what is joined to them.
func (w *World) enlistWoken() {
	for b := w.woken.pop(); b != nil; b = w.woken.pop() {
		w.awake.bodies.add(uint64(b.Reported.ID), b, &b.listed)
		for f := b.fixtures; f != nil; f = f.next {
			for c := range f.allContacts {
				w.enlist(c)
			}
		}
		for edge := b.Native.M_jointList; edge != nil; edge = edge.Next {
			if j := w.joints.byNative[edge.Joint]; j.acts() {
				w.awake.joints.add(j.key, j, &j.listed)
				w.Rouse(BodyOf(edge.Other))
			}
		}
	}
}
