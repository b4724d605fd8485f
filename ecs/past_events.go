package ecs

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
)

// fifoPast is the past of a fifo. An event is copied once, however many states it waits through.
// States have the history's numbers, so that an inbox can miss those in which it is closed.
type fifoPast[T any] struct {
	events []savedEvent[T]
	states []fifoState // one for each save that found a change, oldest first
}

type savedEvent[T any] struct {
	envelope[T]
	whole deep.Copy // unless T is flat
}

type fifoState struct {
	number int
	popped int // how many events had ever left
	lo, hi int // those that waited, in events
}

func (p *fifoPast[T]) newest() (s fifoState) {
	if len(p.states) > 0 {
		return p.states[len(p.states)-1]
	}
	return s
}

func (f *fifo[T]) save(of *past) history.Counts {
	p, last, popped := &f.past, f.past.newest(), f.dropped+f.next
	if last.lo == last.hi && len(f.unread()) == 0 {
		return history.Counts{}
	}
	kept := max(last.hi-last.lo-(popped-last.popped), 0)
	fresh := f.unread()[kept:]
	if kept == last.hi-last.lo && len(fresh) == 0 {
		return history.Counts{}
	}
	p.events = slices.Grow(p.events, len(fresh))[:last.hi+len(fresh)]
	for i, flat := 0, deep.For[T]().Flat(); i < len(fresh); i++ {
		saved := &p.events[last.hi+i]
		if saved.envelope = fresh[i]; !flat {
			deep.Save(&of.world.walker, &saved.whole, &fresh[i].event)
		}
	}
	p.states = append(p.states, fifoState{of.newest, popped, last.hi - kept, len(p.events)})
	p.dropBefore(of.newest - of.depth + 1)
	return copied(len(fresh), unsafe.Sizeof(envelope[T]{}))
}

func (p *fifoPast[T]) dropBefore(oldest int) {
	for len(p.states) > 1 && p.states[1].number <= oldest {
		p.states = slices.Delete(p.states, 0, 1)
	}
	unused := p.states[0].lo
	if 2*unused < len(p.events) {
		return
	}
	for i := range p.events[unused:] { // swapped, so that the memory of their copies is used again
		p.events[i], p.events[unused+i] = p.events[unused+i], p.events[i]
	}
	p.events = p.events[:len(p.events)-unused]
	for i := range p.states {
		p.states[i].lo -= unused
		p.states[i].hi -= unused
	}
}

func (f *fifo[T]) restore(of *past) history.Counts {
	p := &f.past
	for p.newest().number > of.newest {
		p.states = p.states[:len(p.states)-1]
	}
	state := p.newest()
	if p.events = p.events[:state.hi]; f.dropped+f.next == state.popped && len(f.unread()) >= state.hi-state.lo {
		f.all = slices.Delete(f.all, f.next+state.hi-state.lo, len(f.all))
		return history.Counts{}
	}
	f.skip()
	f.dropped = state.popped
	for i := state.lo; i < state.hi; i++ {
		f.push(p.events[i].envelope)
		p.events[i].whole.Restore(unsafe.Pointer(&f.all[len(f.all)-1].event))
	}
	return copied(len(f.all), unsafe.Sizeof(envelope[T]{}))
}

func (c *channel[T]) save(p *past) history.Counts {
	counts := c.waiting.save(p)
	for inbox := range c.inboxes.All {
		counts.Add(inbox.events.save(p))
	}
	return counts
}

func (c *channel[T]) restore(p *past) history.Counts {
	counts := c.waiting.restore(p)
	for inbox := range c.inboxes.All {
		counts.Add(inbox.events.restore(p))
	}
	return counts
}

func (c *channel[T]) dropPast() {
	c.waiting.past = fifoPast[T]{}
	for inbox := range c.inboxes.All {
		inbox.events.past = fifoPast[T]{}
	}
}

// queuedCommands is what a system had queued at the end of a frame, such as
// the events that a handler sent through its Sender.
type queuedCommands struct {
	system   *access
	commands deep.Copy
}

func (p *past) saveQueues() (counts history.Counts) {
	w := p.world
	for _, c := range w.events.channels {
		counts.Add(c.save(p))
	}
	queued := p.queued.Push()
	*queued = (*queued)[:0]
	for _, system := range w.systems {
		if n := len(*queued); len(system.commands.list) > 0 {
			*queued = slices.Grow(*queued, 1)[:n+1]
			(*queued)[n].system = system
			deep.Save(&w.walker, &(*queued)[n].commands, &system.commands)
			counts.Add(copied(len(system.commands.list), unsafe.Sizeof(command{})))
		}
	}
	return counts
}

func (p *past) restoreQueues(back int) (counts history.Counts) {
	w := p.world
	for _, c := range w.events.channels {
		counts.Add(c.restore(p))
	}
	for _, system := range w.systems {
		system.commands.Discard()
	}
	queued := *p.queued.Pop(back)
	for i := range queued {
		queued[i].commands.Restore(unsafe.Pointer(&queued[i].system.commands))
	}
	return counts
}
