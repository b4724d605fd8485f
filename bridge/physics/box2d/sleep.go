package box2d

import (
	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// wake wakes the body, also against an earlier request of this batch. The solver
// passes it on to all that touches or is joined to a body that is not static.
func (b *body) wake() {
	b.lulled = false
	b.native.SetAwake(true)
}

// wakeNeighbours includes those that are near but not touching: the port never
// tests a contact between a sleeper and a static body, wherever that has moved.
func (b *body) wakeNeighbours() {
	for edge := b.native.M_contactList; edge != nil; edge = edge.Next {
		edge.Other.SetAwake(true)
	}
	for edge := b.native.M_jointList; edge != nil; edge = edge.Next {
		edge.Other.SetAwake(true)
	}
}

// updateMaySleep keeps a moving kinematic body awake. The port would take a slow
// one to be at rest, and stop it.
func (b *body) updateMaySleep() {
	moving := b.kind == driver.KinematicBody && (b.course.active || b.velocity() != driver.Velocity{})
	b.native.SetSleepingAllowed(!b.neverSleep && !moving)
}

// lull puts the body to sleep if it may. restoreSleep makes that last.
func (s *scene) lull(b *body) {
	if b.neverSleep || !s.world.M_allowSleep {
		return
	}
	b.abandonCourse()
	b.native.SetAwake(false)
	b.updateMaySleep()
	b.lulled, s.lulled = true, append(s.lulled, b)
}

// restoreSleep finds the contacts of the bodies that this batch put to sleep, and
// undoes the waking that goes with every new contact.
func (s *scene) restoreSleep() {
	if len(s.lulled) == 0 {
		return
	}
	s.world.M_contactManager.FindNewContacts()
	for _, b := range s.lulled {
		if !b.lulled {
			continue
		}
		b.lulled = false
		b.native.SetAwake(false)
		if !b.unproven {
			b.unproven, s.unproven = true, append(s.unproven, b)
		}
	}
	s.lulled = emptied(s.lulled)
}

// testSleepers finds out what the bodies that were put to sleep are touching. The
// port tests only contacts with an awake body, and wakes both when one begins.
func (s *scene) testSleepers() {
	for _, b := range s.unproven {
		b.unproven = false
		if b.native == nil {
			continue
		}
		for edge := b.native.M_contactList; edge != nil; edge = edge.Next {
			resting := !active(b.native) && !active(edge.Other)
			b2.B2ContactUpdate(edge.Contact, &s.contacts)
			if resting {
				b.native.SetAwake(false)
				edge.Other.SetAwake(false)
			}
		}
	}
	s.unproven = emptied(s.unproven)
}

func active(native *b2.B2Body) bool {
	return native.IsAwake() && native.M_type != b2.B2BodyType.B2_staticBody
}
