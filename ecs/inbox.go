package ecs

import (
	"fmt"
	"iter"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxBacklog is how many unread events an [Inbox] may carry into a delivery.
// At that size it misses deliveries until it is read, and the world's error
// handler is told. A single delivery may be larger.
const maxBacklog = 1 << 18

// Inbox collects delivered events of type T until they are read, so a system
// sees each exactly once however often or seldom it runs.
// It holds at least 262,144 of them; when full it misses deliveries, and reports that.
type Inbox[T any] struct {
	channel  *channel[T]
	place    *plumbing.Subscription
	events   fifo[T]
	round    uint64 // the delivery for which full was decided
	full     bool
	reported bool
}

// NewInbox returns an inbox that gets every event of type T delivered from now on.
func NewInbox[T any](s Scope) *Inbox[T] {
	b := s.bind()
	inbox := &Inbox[T]{channel: channelOf[T](b.world)}
	if inbox.place = inbox.channel.inboxes.Add(inbox); b.access == nil {
		b.world.subscribed(inbox.place)
	} else { // it lasts as long as its system
		b.access.own(inbox.Close)
		b.access.inboxes = append(b.access.inboxes, &inbox.events)
	}
	return inbox
}

// Read yields the unread events in order, each with the entity that it is
// addressed to, or the zero Entity. Those not reached before a break stay unread.
func (in *Inbox[T]) Read() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		for more := true; more && in.Len() > 0; {
			next := in.events.pop()
			more = yield(next.to, next.event)
		}
		in.events.compact()
	}
}

// Len returns the number of unread events.
func (in *Inbox[T]) Len() int { return len(in.events.unread()) }

// Close stops the inbox and drops its unread events.
func (in *Inbox[T]) Close() {
	in.place.Cancel()
	in.events.skip()
	in.events.all = nil
}

func (in *Inbox[T]) receive(next envelope[T]) {
	w := in.channel.world
	if in.round != w.events.round {
		in.round, in.full = w.events.round, in.Len() >= maxBacklog
		if in.full && !in.reported {
			w.Report(fmt.Errorf("an inbox holds %d unread %s events and is dropping new ones; read it or close it", in.Len(), in.channel.name()))
		}
		in.reported = in.full
	}
	if !in.full {
		in.events.push(next)
	}
}
