package physics

import (
	"iter"

	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

// Contacts tells what touches and overlaps what: the pairs that have had a
// [contact.Begin] or [contact.Enter] and not yet its end, less those with a dead
// collider. Only a step or a paused frame changes that, so parallel systems may ask.
type Contacts struct{ tracked ecs.Resource[trackedPairs] }

// trackedPairs is the resource from which a new bridge carries on. It is nil until the world has had one.
type trackedPairs struct {
	ecs.Wiring
	*contacts.Pairs
}

func pairsOf(w *ecs.World) *contacts.Pairs {
	tracked := ecs.WriteResource[trackedPairs](w)
	if tracked.Pairs == nil {
		tracked.Pairs = contacts.NewPairs(w)
	}
	return tracked.Pairs
}

// ContactsOf returns the scope's contacts. Make it once and keep it.
func ContactsOf(s ecs.Scope) Contacts { return Contacts{ecs.ReadResource[trackedPairs](s)} }

// Touching yields the solid contacts of a collider, or of all the colliders of a
// body, each seen from e's side, the latest first.
func (c Contacts) Touching(e ecs.Entity) iter.Seq[contact.Pair] {
	return func(yield func(contact.Pair) bool) {
		if pairs := c.tracked.Get().Pairs; pairs != nil {
			pairs.Touching(e, yield)
		}
	}
}

// Overlapping is [Contacts.Touching] for sensors: it yields what is inside e's
// sensors, and the sensors that e is inside.
func (c Contacts) Overlapping(e ecs.Entity) iter.Seq[contact.Pair] {
	return func(yield func(contact.Pair) bool) {
		if pairs := c.tracked.Get().Pairs; pairs != nil {
			pairs.Overlapping(e, yield)
		}
	}
}
