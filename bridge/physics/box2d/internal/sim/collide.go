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
	copied                      // keep its old value
	changed                     // follow up a begin or an end, or wake a body
	idle                        // drop it from the awake set: neither body is awake
	parted                      // remove it: the fat boxes no longer overlap
)

const leastSharedContacts = 256

// narrowPhase keeps manifolds up to date.
type narrowPhase struct {
	*common
	awake   *Awake
	touches *touches
	pairs   *pairs

	list     []member[contact] // in hand
	outcomes []outcome
	copies   []contactValue
}

// collide updates the contacts of the awake bodies, and goes on with those of the bodies
// that this wakes. So an island wakes whole, and within the step.
func (n *narrowPhase) collide() {
	contacts := &n.awake.contacts
	for _, m := range n.pairs.edited {
		n.past.keepFixture(m.item)
	}
	for f := n.pairs.edited.pop(); f != nil; f = n.pairs.edited.pop() {
		for c := range f.allContacts {
			c.stale = true
			n.awake.enlist(c)
		}
	}
	n.awake.wakeJoined()
	contacts.merge()
	n.update(contacts.members)
	for len(n.awake.woken) > 0 {
		done := len(contacts.added)
		n.awake.enlistWoken()
		sortByKey(contacts.added[done:])
		n.update(contacts.added[done:])
	}
	contacts.merge()
}

func (n *narrowPhase) update(list []member[contact]) {
	n.visits.Contacts += len(list)
	n.list, n.outcomes = list, solver.Resized(n.outcomes, len(list))
	if n.past.newest != nil {
		n.copies = solver.Resized(n.copies, len(list))
	}
	n.pool.Run(n, len(list), leastSharedContacts)
	for i, result := range n.outcomes {
		n.visits.Manifolds += int(result & remade)
		if result <= remade {
			continue
		}
		c := list[i].item
		if result&copied != 0 {
			n.past.keepContactAs(c, &n.copies[i])
		}
		if result&changed != 0 {
			n.transition(c)
		}
		if result&parted != 0 {
			n.pairs.removeContact(c)
		}
		if result&(idle|parted) != 0 {
			// If a body has woken meanwhile, it brings the contact back.
			n.awake.contacts.drop(&list[i], &c.listed)
			n.pairs.release(c)
		}
	}
}

func (n *narrowPhase) Run(from, to int) {
	for i, m := range n.list[from:to] {
		n.outcomes[from+i] = n.updateContact(m.item, from+i)
	}
}

// updateContact writes nothing but the contact, and its copy.
func (n *narrowPhase) updateContact(c *contact, index int) (result outcome) {
	if c.removed {
		return idle
	}
	if !c.awake() {
		if result = idle; !c.stale {
			return result
		}
	}
	apart := !tree.Overlap(&c.a.box, &c.b.box)
	outdated := apart || !c.keepsManifold()
	if outdated && c.touching && c.epoch < n.past.epoch {
		c.copyTo(&n.copies[index])
		result |= copied
	}
	switch {
	case apart:
		if c.touching {
			c.Manifold.PointCount, result = 0, result|changed
		}
		if c.stale = false; !tree.Overlap(&c.a.fat, &c.b.fat) {
			result |= parted
		}
		return result
	case outdated:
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
func (n *narrowPhase) transition(c *contact) {
	n.past.keepContact(c)
	acted := c.solid
	switch touches := c.Manifold.PointCount > 0; {
	case touches && !c.touching:
		n.touches.beginTouch(c)
	case !touches && c.touching:
		n.touches.endTouch(c)
	}
	if c.touching && !c.solid {
		c.solid = n.touches.admit(c, n.time.Dt)
		c.showNative()
	}
	passesOn := c.awake() && (c.solid || acted)
	if passesOn || c.solid && (intrudes(c.a, c.bodyB) || intrudes(c.b, c.bodyA)) {
		n.awake.Rouse(c.bodyA)
		n.awake.Rouse(c.bodyB)
	}
}

// intrudes reports whether a static fixture came to where it is after the body was last put to sleep.
func intrudes(f *fixture, sleeper *Body) bool {
	return f.body.kind == driver.StaticBody && f.editedIn > sleeper.sleptIn
}
