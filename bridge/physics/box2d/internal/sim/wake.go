package sim

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Awake owns which bodies are awake, and the sets from which each stage starts. Every awake body
// is in bodies or in woken. The contacts and acting joints of those in bodies are in their sets.
//
// There are three ways to wake a body. The next step passes each on to all that touches it or is joined to it.
//
//	         is for                      restarts its time at rest   if this batch put it to sleep
//	Rouse    contacts, joints and loads  no                          wakes it
//	Wake     an edit of the body         yes                         wakes it
//	Disturb  an edit beside it           yes                         leaves it
type Awake struct {
	*common
	bodies   set[Body]
	contacts set[contact]
	joints   set[Joint]
	woken    bag[Body] // their contacts and joints have yet to join the sets
	stopped  bag[Body] // put to sleep by request, and not yet reported
}

func (b *Body) asleep() bool { return !b.awake && b.kind != driver.StaticBody }

// Wake wakes a body that was edited.
func (a *Awake) Wake(b *Body) {
	a.Keep(b)
	b.sleptIn, b.Native.M_sleepTime = 0, 0
	a.Rouse(b)
}

// Disturb wakes a body unless this batch has put it to sleep.
func (a *Awake) Disturb(b *Body) {
	if b.sleptIn == a.batch {
		a.Keep(b)
		b.Native.SetAwake(false) // the port's joints wake their bodies when they are edited
	} else {
		a.Wake(b)
	}
}

// DisturbNeighbours disturbs all that touches a body or is joined to it.
func (a *Awake) DisturbNeighbours(b *Body) {
	for f := b.fixtures; f != nil; f = f.next {
		a.disturbTouching(f)
	}
	for edge := b.Native.M_jointList; edge != nil; edge = edge.Next {
		a.Disturb(BodyOf(edge.Other))
	}
}

// disturbTouching goes by the boxes for a body that was put to sleep since the last step, as by a load.
// EndBatch has found its pairs with all that has not moved since.
func (a *Awake) disturbTouching(f *fixture) {
	for c := range f.allContacts {
		other := c.other(f)
		if c.touching || other.body.inStopped != 0 && f.body.movedIn != a.batch && tree.Overlap(&f.box, &other.box) {
			a.Disturb(other.body)
		}
	}
}

// Rouse wakes a sleeper, and leaves an awake body as it is.
func (a *Awake) Rouse(b *Body) {
	a.past.keepMotion(b)
	b.Native.M_flags |= b2.B2Body_Flags.E_awakeFlag
	if b.asleep() {
		b.awake = true
		a.woken.add(b, &b.inWoken)
	}
}

// relist has the next step enlist an awake body's contacts and joints again.
func (a *Awake) relist(b *Body) {
	if b.awake {
		a.woken.add(b, &b.inWoken)
	}
}

// relistJoined is for a body whose type changes: its joints may act now, even if it sleeps.
func (a *Awake) relistJoined(b *Body) {
	for edge := b.Native.M_jointList; edge != nil; edge = edge.Next {
		a.relist(BodyOf(edge.Other))
	}
}

// wakeJoined drops the joints that no longer act, wakes both ends of the others, and enlists all that has woken.
func (a *Awake) wakeJoined() {
	a.visits.Joints += len(a.joints.members)
	for i, m := range a.joints.members {
		if j := m.item; j.acts() {
			a.Rouse(j.a)
			a.Rouse(j.b)
		} else {
			a.joints.drop(&a.joints.members[i], &j.listed)
		}
	}
	a.enlistWoken()
}

// enlistWoken brings the bodies that have woken into the awake sets, and wakes what is joined to them.
func (a *Awake) enlistWoken() {
	for b := a.woken.pop(); b != nil; b = a.woken.pop() {
		a.bodies.add(uint64(b.Reported.ID), b, &b.listed)
		for f := b.fixtures; f != nil; f = f.next {
			for c := range f.allContacts {
				a.enlist(c)
			}
		}
		for edge := b.Native.M_jointList; edge != nil; edge = edge.Next {
			if j := a.jointOf[edge.Joint]; j.acts() {
				a.joints.add(j.key, j, &j.listed)
				a.Rouse(BodyOf(edge.Other))
			}
		}
	}
}

// Sleep stops a body that is not static, and puts it to sleep.
func (a *Awake) Sleep(b *Body) {
	a.Keep(b)
	b.fallAsleep()
	b.sleptIn = a.batch
	a.woken.remove(&b.inWoken)
	a.stopped.add(b, &b.inStopped)
}

// disturbBy wakes a solid shape's body, and all that lies against the shape.
func (a *Awake) disturbBy(s *Shape) {
	if s.Sensor {
		return
	}
	a.Wake(s.body)
	for i := range s.fixtures {
		a.disturbTouching(&s.fixtures[i])
	}
}

// DisturbEnds disturbs both bodies of a joint.
func (a *Awake) DisturbEnds(j *Joint) {
	a.Disturb(j.a)
	a.Disturb(j.b)
}

func (a *Awake) enlist(c *contact) { a.contacts.add(c.key(), c, &c.listed) }
