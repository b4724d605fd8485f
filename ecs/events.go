package ecs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// maxUndelivered bounds the events of a world on which Deliver is never called.
const maxUndelivered = 1 << 22

type eventBus struct {
	channels   map[reflect.Type]deliverer
	order      []deliverer // one per waiting event, so that events of all types keep their order
	ofEntity   map[uint32][]addressee
	round      uint64 // counts deliveries
	delivering bool
	overflowed bool
}

// deliverer is a channel of any type.
type deliverer interface {
	deliverNext()
	save(p *past) history.Counts
	restore(p *past) history.Counts
	dropPast()
}

// addressee is an address of any type.
type addressee interface {
	Used() bool
	list()
	unlist()
}

// address holds the handlers of one type's events to one entity.
type address[T any] struct {
	plumbing.Listeners[func(Entity, T)]
	channel *channel[T]
	entity  Entity
}

func (a *address[T]) list()   { a.channel.addressed[a.entity] = a }
func (a *address[T]) unlist() { delete(a.channel.addressed, a.entity) }

// channel carries the events of one type.
type channel[T any] struct {
	world     *World
	waiting   fifo[T]
	everyone  plumbing.Listeners[func(Entity, T)]
	addressed map[Entity]*address[T]
	inboxes   plumbing.Listeners[*Inbox[T]]
}

func channelOf[T any](w *World) *channel[T] {
	key := reflect.TypeFor[T]()
	c, ok := w.events.channels[key].(*channel[T])
	if !ok {
		if w.events.channels == nil {
			w.events.channels, w.events.ofEntity = map[reflect.Type]deliverer{}, map[uint32][]addressee{}
		}
		c = &channel[T]{world: w, addressed: map[Entity]*address[T]{}}
		w.events.channels[key] = c
	}
	return c
}

// Sender sends events of type T. They wait for the next [World.Deliver].
type Sender[T any] struct {
	channel  *channel[T]
	commands *Commands
}

// SenderOf returns a sender. One made in a system's set-up sends through that
// system's [Commands], so events keep one order however the systems overlap.
func SenderOf[T any](s Scope) Sender[T] {
	b := s.bind()
	sender := Sender[T]{channel: channelOf[T](b.world)}
	if b.access != nil {
		sender.commands, b.access.sends = &b.access.commands, true
	}
	return sender
}

// Send broadcasts an event.
func (s Sender[T]) Send(event T) { s.SendTo(Entity{}, event) }

// SendTo sends an event addressed to an entity.
func (s Sender[T]) SendTo(to Entity, event T) {
	if s.commands != nil {
		QueueSend(s.commands, to, event)
		return
	}
	s.channel.send(to, event)
}

// HasListeners reports whether anything subscribes to T or has an inbox for it,
// so that a busy sender can save itself the work.
func (s Sender[T]) HasListeners() bool {
	c := s.channel
	return !c.everyone.Empty() || len(c.addressed) > 0 || !c.inboxes.Empty()
}

// Subscribe calls handler for every event of type T, with the entity that it is
// addressed to, which may be dead by then, or the zero Entity for a broadcast.
// Handlers run inside [World.Deliver] and may do anything to the world.
func Subscribe[T any](w *World, handler func(to Entity, event T)) *Subscription {
	return w.subscribed(channelOf[T](w).everyone.Add(handler))
}

// SubscribeTo calls handler for the events of type T that are addressed to e, for as long as e lives.
func SubscribeTo[T any](w *World, e Entity, handler func(event T)) *Subscription {
	if w.changeable(e) == nil {
		var none Subscription
		none.Cancel()
		return &none
	}
	c := channelOf[T](w)
	if c.addressed[e] == nil {
		w.changed.Mark(e.index)
		c.addressed[e] = &address[T]{channel: c, entity: e}
		w.events.ofEntity[e.index] = append(w.events.ofEntity[e.index], c.addressed[e])
	}
	return w.subscribed(c.addressed[e].Add(func(to Entity, event T) {
		if w.Alive(to) {
			handler(event)
		}
	}))
}

// Deliver hands the waiting events to their handlers and inboxes, in the order
// in which they were sent, and reported errors to the error handler. Events
// that handlers send wait for the next call. A frame calls it after each phase, and
// after each step until none waits.
func (w *World) Deliver() {
	bus := &w.events
	if bus.delivering {
		return
	}
	bus.delivering = true
	defer func() { bus.delivering = false }()
	bus.round++
	count := len(bus.order)
	for i := range count {
		bus.order[i].deliverNext()
	}
	bus.order, bus.overflowed = slices.Delete(bus.order, 0, count), false
	w.errors.deliver()
	w.byName.update(w)
}

func (bus *eventBus) forget(e Entity) {
	for _, a := range bus.ofEntity[e.index] {
		a.unlist()
	}
	delete(bus.ofEntity, e.index)
}

func (c *channel[T]) name() string { return typeName(reflect.TypeFor[T]()) }

func (c *channel[T]) send(to Entity, event T) {
	w, bus := c.world, &c.world.events
	if w.concurrent {
		panic(fmt.Sprintf("ecs: a %s was sent through the world from parallel code; make the Sender in the system's set-up, or use QueueSend", c.name()))
	}
	if len(bus.order) >= maxUndelivered {
		if !bus.overflowed {
			bus.overflowed = true
			w.errors.handle(fmt.Errorf("%d events are waiting for World.Deliver; later ones, such as a %s, are dropped", maxUndelivered, c.name()))
		}
		return
	}
	c.waiting.push(envelope[T]{to, event})
	bus.order = append(bus.order, c)
}

func (c *channel[T]) deliverNext() {
	next := c.waiting.pop()
	c.waiting.compact()
	for inbox := range c.inboxes.All {
		inbox.receive(next)
	}
	if len(c.addressed) > 0 && c.addressed[next.to] != nil {
		c.callAll(&c.addressed[next.to].Listeners, next)
	}
	c.callAll(&c.everyone, next)
}

func (c *channel[T]) callAll(handlers *plumbing.Listeners[func(Entity, T)], next envelope[T]) {
	for handler := range handlers.All {
		c.call(handler, next)
		if t := c.world.hashing.tracer; t.recording() {
			t.Note("a handler of " + c.name())
		}
	}
}

func (c *channel[T]) call(handler func(Entity, T), next envelope[T]) {
	defer func() {
		if value := recover(); value != nil {
			c.world.Report(newPanicError("a handler of "+c.name(), value))
		}
	}()
	handler(next.to, next.event)
}
