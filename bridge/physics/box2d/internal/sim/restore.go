package sim

import (
	"unsafe"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/internal/history"
)

// Restore returns to the state that is so many before the newest.
// First the right things come to exist, and then they get their old values.
func (w *World) Restore(back int) (work history.Counts) {
	w.AdoptNative()
	p := &w.past
	to := p.states.At(back)
	p.newest, p.epoch = nil, 0
	for i := range back + 1 {
		s := p.states.At(i)
		for change := range s.changes.Backward {
			change.undo(w)
		}
		for key, was := range s.touches.Backward {
			w.touches.set(key, *was)
		}
		work.Add(s.changes.Size())
		work.Add(s.touches.Size())
	}
	for i := range back + 1 {
		s := p.states.At(i)
		work.Add(restoreAll(&s.bodies, to.epoch, w.restoreBody))
		for edited := range s.shapes.Backward {
			edited.shape.restore(&edited.was)
		}
		work.Add(s.shapes.Size())
		work.Add(restoreAll(&s.contacts, to.epoch, w.touches.restoreContact))
		work.Add(restoreAll(&s.joints, to.epoch, restoreJoint))
	}
	// A fixture's tags follow from its body and its shape, and motion and impulses may be older than the rest of their values.
	for i := range back + 1 {
		s := p.states.At(i)
		work.Add(restoreAll(&s.fixtures, to.epoch, w.pairs.restoreFixture))
		work.Add(restoreAll(&s.impulses, to.epoch, restoreImpulses))
		work.Add(restoreAll(&s.motions, to.epoch, w.Awake.restoreMotion))
		s.clear(&p.demand)
	}
	w.Native.M_gravity, w.Native.M_allowSleep, w.Native.M_inv_dt0 = b2.B2Vec2(to.settings.Gravity), !to.settings.NeverSleep, to.time.Inv_dt
	w.time, w.batch, w.Joints.userKeys, w.lent = to.time, to.batch, to.userKeys, to.lent
	w.touches.dirty = append(w.touches.dirty[:0], to.dirty...)
	p.newest, p.epoch = p.states.Pop(back), to.epoch
	return work
}

// restoreAll skips all but a thing's first value since the state, and every value of one that was made since.
func restoreAll[T, V any](list *undo.List[kept[T], V], since epoch, restore func(*T, epoch, *V)) history.Counts {
	count := 0
	for k, value := range list.Backward {
		if k.epoch < since {
			restore(k.item, k.epoch, value)
			count++
		}
	}
	return history.Counts{Copied: count, Bytes: count * int(unsafe.Sizeof(*new(V)))}
}

func (w *World) restoreBody(b *Body, was epoch, v *bodyValue) {
	if b.kind != v.kind {
		w.Awake.relist(b)
		w.Awake.relistJoined(b)
	}
	w.movable.put(b, &b.inMovable, v.kind != driver.StaticBody)
	w.Awake.stopped.put(b, &b.inStopped, v.stopped)

	n := &b.Native
	b.kind, n.M_type, b.epoch = v.kind, v.nativeKind, was
	n.M_sweep.LocalCenter, n.M_force, n.M_torque = v.localCenter, v.force, v.torque
	n.M_mass, n.M_invMass, n.M_I, n.M_invI = v.mass, v.invMass, v.inertia, v.invI
	n.M_linearDamping, n.M_angularDamping, n.M_gravityScale = v.linearDamping, v.angularDamping, v.gravityScale
	b.Force, b.Torque, b.Reported, b.sleptIn, b.movedIn = v.steadyForce, v.steadyTorque, v.reported, v.sleptIn, v.movedIn
}

func (a *Awake) restoreMotion(b *Body, was epoch, v *motion) {
	n := &b.Native
	moved := b.awake || n.M_xf != v.xf // the ground may have any number of fixtures
	if b.awake != v.awake {
		a.woken.put(b, &b.inWoken, v.awake)
	}
	n.M_xf, n.M_sweep.C, n.M_linearVelocity = v.xf, v.center, v.velocity
	n.M_sweep.A, n.M_angularVelocity, n.M_sleepTime = v.angle, v.spin, v.sleepTime
	n.M_flags, b.colors, b.awake, b.motionEpoch = v.flags, v.colors, v.awake, was
	if v.reported {
		b.Reported = b.State()
	}
	b.holdSweep()
	for f := b.fixtures; moved && f != nil; f = f.next {
		f.place()
	}
}

func (s *Shape) restore(was *Shape) {
	*s = *was
	for i := range s.fixtures {
		s.fixtures[i].copyMaterial()
	}
	if s.Geometry.Kind == driver.KindSegment {
		s.copyNeighbours()
	}
}

func (p *pairs) restoreFixture(f *fixture, was epoch, v *fixtureValue) {
	if f.fat != v.fat {
		p.tree.Move(f.leaf(), v.fat)
	}
	p.tree.SetTags(f.leaf(), f.tags())
	p.moved.put(f, &f.inMoved, v.moved)
	p.edited.put(f, &f.inEdited, v.edited)
	f.fat, f.editedIn, f.epoch = v.fat, v.editedIn, was
}

func (t *touches) restoreContact(c *contact, was epoch, v *contactValue) {
	c.color, c.epoch = v.color, was
	c.pose = v.pose
	c.Manifold = v.manifold
	if !v.touching {
		c.Manifold.PointCount = 0
	}
	if c.touching != v.touching || c.solid != v.solid {
		t.setTouching(c, v.touching)
		if c.solid = v.solid; c.touching {
			c.showNative()
		}
	}
}

func restoreImpulses(c *contact, was epoch, v *impulses) {
	points := &c.Manifold.Points
	points[0].NormalImpulse, points[1].NormalImpulse, points[0].TangentImpulse, c.impulsesEpoch = v.first, v.second, v.tangent, was
}

func restoreJoint(j *Joint, was epoch, v *jointValue) {
	j.start, j.epoch = v.start, was
	copy(j.memory(), v.native)
}

// change is the making or destruction of a thing. Changes are undone newest first, so
// each finds the others as they were. Undoing one wakes nothing and reports nothing.
type change interface{ undo(*World) }

type (
	addedBody      Body
	removedBody    Body
	addedFixture   fixture
	removedFixture fixture
	addedContact   contact
	removedContact contact
	addedJoint     Joint
	removedJoint   Joint
)

func (b *addedBody) undo(w *World)    { w.unlinkBody((*Body)(b)) }
func (b *removedBody) undo(w *World)  { w.linkBody((*Body)(b)) }
func (f *addedFixture) undo(w *World) { w.pairs.unlinkFixture((*fixture)(f)) }
func (j *removedJoint) undo(w *World) { w.Joints.relink((*Joint)(j)) }

func (f *removedFixture) undo(w *World) {
	(*fixture)(f).place()
	w.pairs.linkFixture((*fixture)(f))
}

func (c *addedContact) undo(w *World) {
	w.touches.setTouching((*contact)(c), false)
	w.pairs.unlinkContact((*contact)(c))
	w.pairs.release((*contact)(c))
}

func (c *removedContact) undo(w *World) {
	c.revivable = false
	w.pairs.linkContact((*contact)(c))
	w.Awake.enlist((*contact)(c))
}

func (j *addedJoint) undo(w *World) {
	w.Native.DestroyJoint(j.Native) // it wakes the bodies, which have been kept
	w.Joints.unlink((*Joint)(j))
}
