package sim

import (
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// outcome is what is left to do for a contact, on one goroutine, after its update.
type outcome uint8

const (
	remade  outcome = 1 << iota // count its new manifold
	changed                     // follow up a begin or an end, or wake a body
	idle                        // drop it from the awake set: neither body is awake
	parted                      // remove it: the fat boxes no longer overlap
)

const leastSharedContacts = 256

// collide updates the contacts of the awake bodies, and goes on with those of the bodies
// that this wakes. So an island wakes whole, and within the step.
func (w *World) collide() {
	contacts := &w.awake.contacts
	for f := w.edited.pop(); f != nil; f = w.edited.pop() {
		for c := range f.allContacts {
			c.stale = true
			w.enlist(c)
		}
	}
	w.wakeJoined()
	contacts.merge()
	w.update(contacts.members)
	for len(w.woken) > 0 {
		done := len(contacts.added)
		w.enlistWoken()
		sortByKey(contacts.added[done:])
		w.update(contacts.added[done:])
	}
	contacts.merge()
}

func (w *World) update(list []member[contact]) {
	w.visits.Contacts += len(list)
	w.outcomes = solver.Resized(w.outcomes, len(list))
	w.narrow = narrowPhase{list, w.outcomes}
	w.pool.Run(&w.narrow, len(list), leastSharedContacts)
	for i, result := range w.outcomes {
		w.visits.Manifolds += int(result & remade)
		if result <= remade {
			continue
		}
		c := list[i].item
		if result&changed != 0 {
			w.transition(c)
		}
		if result&parted != 0 {
			w.removeContact(c)
		}
		if result&(idle|parted) != 0 {
			// If a body has woken meanwhile, it brings the contact back.
			w.awake.contacts.drop(&list[i], &c.listed)
			if c.a == nil {
				w.pairs.recycle(c)
			}
		}
	}
}

type narrowPhase struct {
	contacts []member[contact]
	outcomes []outcome
}

func (n *narrowPhase) Run(from, to int) {
	for i, m := range n.contacts[from:to] {
		n.outcomes[from+i] = m.item.update()
	}
}

// update writes nothing but the contact.
func (c *contact) update() (result outcome) {
	if c.a == nil {
		return idle
	}
	if !c.awake() {
		if result = idle; !c.stale {
			return result
		}
	}
	switch {
	case !tree.Overlap(&c.a.box, &c.b.box):
		if c.touching {
			c.Manifold.PointCount, result = 0, result|changed
		}
		if c.stale = false; !tree.Overlap(&c.a.fat, &c.b.fat) {
			result |= parted
		}
		return result
	case !c.keepsManifold():
		c.remakeManifold()
		result |= remade
	}
	touches := c.Manifold.PointCount > 0
	if touches != c.touching || touches && (!c.solid || c.stale || c.bodyA.asleep() || c.bodyB.asleep()) {
		result |= changed
	}
	c.stale = false
	return result
}

// transition follows up a contact's manifold: events, the one-way rule, and waking.
func (w *World) transition(c *contact) {
	acted := c.solid
	switch touches := c.Manifold.PointCount > 0; {
	case touches && !c.touching:
		w.beginTouch(c)
	case !touches && c.touching:
		w.endTouch(c)
	}
	if c.touching && !c.solid {
		c.solid = w.touches.admit(c, w.time.Dt)
		c.showNative()
	}
	passesOn := c.awake() && (c.solid || acted)
	if passesOn || c.solid && (intrudes(c.a, c.bodyB) || intrudes(c.b, c.bodyA)) {
		w.Rouse(c.bodyA)
		w.Rouse(c.bodyB)
	}
}

// intrudes reports whether a static fixture came to where it is after the body was last put to sleep.
func intrudes(f *fixture, sleeper *Body) bool {
	return f.body.kind == driver.StaticBody && f.editedIn > sleeper.sleptIn
}
