package ecs

import (
	"fmt"
	"iter"
	"slices"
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
	events   []envelope[T]
	next     int
	round    uint64 // the delivery for which full was decided
	full     bool
	reported bool
}

// NewInbox returns an inbox that gets every event of type T delivered from now on.
func NewInbox[T any](s Scope) *Inbox[T] {
	b := s.bind()
	inbox := &Inbox[T]{channel: channelOf[T](b.world)}
	inbox.channel.inboxes = append(inbox.channel.inboxes, inbox)
	b.access.own(inbox.Close)
	return inbox
}

// Read yields the unread events in order, each with the entity that it is
// addressed to, or the zero Entity. Those not reached before a break stay unread.
func (in *Inbox[T]) Read() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		for more := true; more && in.next < len(in.events); {
			in.next++
			more = yield(in.events[in.next-1].to, in.events[in.next-1].event)
		}
		if 2*in.next >= len(in.events) {
			in.events, in.next = slices.Delete(in.events, 0, in.next), 0
		}
	}
}

// Len returns the number of unread events.
func (in *Inbox[T]) Len() int { return len(in.events) - in.next }

// Close stops the inbox and drops its unread events.
func (in *Inbox[T]) Close() {
	c := in.channel
	c.inboxes = slices.DeleteFunc(c.inboxes, func(other *Inbox[T]) bool { return other == in })
	in.events, in.next = nil, 0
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
		in.events = append(in.events, next)
	}
}
