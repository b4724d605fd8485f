package anim

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// outbox gathers a step's events, to send them by the age of their entities rather than in the order of storage.
type outbox struct {
	events   ecs.Sender[Event]
	looped   ecs.Sender[Looped]
	finished ecs.Sender[Finished]

	to      ecs.Entity
	waiting []message
}

type message struct {
	to         ecs.Entity
	kind       kind
	clip, name string
}

type kind uint8

const (
	onFrame kind = iota
	startedOver
	finished
)

func newOutbox(w *ecs.World) outbox {
	return outbox{events: ecs.SenderOf[Event](w), looped: ecs.SenderOf[Looped](w), finished: ecs.SenderOf[Finished](w)}
}

func (o *outbox) add(k kind, clip, name string) {
	if k != startedOver || o.looped.HasListeners() { // every clip of a crowd would send one
		o.waiting = append(o.waiting, message{o.to, k, clip, name})
	}
}

func (o *outbox) entered(clip string, names []string) {
	for _, name := range names {
		o.add(onFrame, clip, name)
	}
}

func (o *outbox) send() {
	slices.SortStableFunc(o.waiting, func(a, b message) int { return a.to.Compare(b.to) })
	for _, m := range o.waiting {
		switch m.kind {
		case onFrame:
			o.events.SendTo(m.to, Event{m.clip, m.name})
		case startedOver:
			o.looped.SendTo(m.to, Looped{m.clip})
		case finished:
			o.finished.SendTo(m.to, Finished{m.clip})
		}
	}
	o.waiting = o.waiting[:0]
}
