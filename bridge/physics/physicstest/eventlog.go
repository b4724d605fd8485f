package physicstest

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
)

// eventLog reads a world's contact events as a batch.
type eventLog struct {
	physics.Contacts
	s     *rig.Sim
	inbox *ecs.Inbox[contact.Event]
}

func logEvents(s *rig.Sim) eventLog {
	return eventLog{physics.ContactsOf(s.World), s, ecs.NewInbox[contact.Event](s.World)}
}

// eventKey is an event without its numbers and bodies.
type eventKey struct {
	kind            contact.Kind
	collider, other ecs.Entity
}

func began(older, younger ecs.Entity) eventKey  { return eventKey{contact.KindBegin, older, younger} }
func ended(older, younger ecs.Entity) eventKey  { return eventKey{contact.KindEnd, older, younger} }
func entered(sensor, other ecs.Entity) eventKey { return eventKey{contact.KindEnter, sensor, other} }
func exited(sensor, other ecs.Entity) eventKey  { return eventKey{contact.KindExit, sensor, other} }

func (h eventKey) String() string { return fmt.Sprintf("(%v: %v, %v)", h.kind, h.collider, h.other) }

// take returns the events since the last call.
func (l eventLog) take() (events []contact.Event) {
	for _, event := range l.inbox.Read() {
		events = append(events, event)
	}
	return events
}

// want takes the events, and ends the test unless they are exactly those wanted.
func (l eventLog) want(when string, wanted ...eventKey) []contact.Event {
	l.s.T.Helper()
	events := l.take()
	got := make([]eventKey, len(events))
	for i, event := range events {
		got[i] = eventKey{event.Kind, event.Collider, event.Other}
	}
	if !slices.Equal(got, wanted) {
		l.s.T.Fatalf("%s the events are %v, want %v", when, got, wanted)
	}
	return events
}

// wantOthers fails the test unless a set holds these colliders, given oldest first.
func (l eventLog) wantOthers(what string, set iter.Seq[contact.Pair], wanted ...ecs.Entity) {
	l.s.T.Helper()
	var got []ecs.Entity
	for pair := range set {
		got = append(got, pair.Other)
	}
	if slices.SortFunc(got, ecs.Entity.Compare); !slices.Equal(got, wanted) {
		l.s.T.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

// heardBy collects the events of one type that are addressed to e.
func heardBy[T any](s *rig.Sim, e ecs.Entity) *[]T {
	var heard []T
	ecs.SubscribeTo(s.World, e, func(event T) { heard = append(heard, event) })
	return &heard
}

// only ends the test unless there is exactly one event, and returns it.
func only[T any](s *rig.Sim, who string, heard *[]T) T {
	s.T.Helper()
	if len(*heard) != 1 {
		s.T.Fatalf("%s heard %+v, want one %T", who, *heard, *new(T))
	}
	return (*heard)[0]
}

// A removal is a way to take a collider that is on its own body out of play.
type removal struct {
	name  string
	apply func(*rig.Sim, ecs.Entity)
}

func removals() []removal {
	return []removal{
		{"destroying", func(s *rig.Sim, e ecs.Entity) { s.Destroy(e) }},
		{"deactivating", func(s *rig.Sim, e ecs.Entity) { s.SetActive(e, false) }},
		{"disabling the body of", func(s *rig.Sim, e ecs.Entity) { s.Bodies.SetEnabled(e, false) }},
		{"disabling the collider of", func(s *rig.Sim, e ecs.Entity) { s.Colliders.SetEnabled(e, false) }},
		{"removing the collider of", func(s *rig.Sim, e ecs.Entity) { s.Colliders.Remove(e) }},
		{"masking out", func(s *rig.Sim, e ecs.Entity) { s.Colliders.Edit(e).Ignore = physics.AllLayers }},
	}
}
