package ecs

import (
	"reflect"
	"slices"
)

// Commands records changes without touching the world, for code that may not
// make them itself. The zero value is ready to use. One goroutine records at a
// time; give each worker a [Commands.Fork]. Commands for an entity that is dead
// by the time they are applied do nothing.
type Commands struct {
	list   []command
	values map[reflect.Type]stash
	used   []stash
	forks  []*Commands
	forked int
	frozen bool // while workers fill the forks
}

type commandKind uint8

const (
	commandDestroy commandKind = iota
	commandSetParent
	commandSetActive
	commandAddTag
	commandRemoveTag
	commandDo
	commandFork
	commandAdd
	commandSet
	commandRemove
	commandSetEnabled
	commandSend
)

type command struct {
	entity, parent Entity
	tag            string
	do             func(*World)
	values         stash
	index          int // in values, or in forks
	kind           commandKind
	on             bool
}

// stash holds the values of one type's commands without boxing them.
type stash interface {
	apply(w *World, c *command)
	reset()
}

type typedStash[T any] struct{ values []T }

// Spawn queues [World.Spawn]. To use the new entity, spawn it inside Do.
func (c *Commands) Spawn(components ...any) {
	components = slices.Clone(components)
	c.Do(func(w *World) { w.Spawn(components...) })
}

// Destroy queues [World.Destroy].
func (c *Commands) Destroy(e Entity) { c.push(command{kind: commandDestroy, entity: e}) }

// SetParent queues [World.SetParent]. A refusal is reported to the world.
func (c *Commands) SetParent(child, parent Entity) {
	c.push(command{kind: commandSetParent, entity: child, parent: parent})
}

// SetActive queues [World.SetActive].
func (c *Commands) SetActive(e Entity, active bool) {
	c.push(command{kind: commandSetActive, entity: e, on: active})
}

// AddTag queues [World.AddTag].
func (c *Commands) AddTag(e Entity, tag string) {
	c.push(command{kind: commandAddTag, entity: e, tag: tag})
}

// RemoveTag queues [World.RemoveTag].
func (c *Commands) RemoveTag(e Entity, tag string) {
	c.push(command{kind: commandRemoveTag, entity: e, tag: tag})
}

// Do queues a function, which gets the whole world.
func (c *Commands) Do(f func(*World)) { c.push(command{kind: commandDo, do: f}) }

// QueueAdd queues [Store.Add].
func QueueAdd[T any](c *Commands, e Entity, value T) {
	queueValue(c, command{kind: commandAdd, entity: e}, value)
}

// QueueSet queues [Store.Set].
func QueueSet[T any](c *Commands, e Entity, value T) {
	queueValue(c, command{kind: commandSet, entity: e}, value)
}

// QueueRemove queues [Store.Remove].
func QueueRemove[T any](c *Commands, e Entity) {
	c.push(command{kind: commandRemove, entity: e, values: stashOf[T](c)})
}

// QueueSetEnabled queues [Store.SetEnabled].
func QueueSetEnabled[T any](c *Commands, e Entity, enabled bool) {
	c.push(command{kind: commandSetEnabled, entity: e, values: stashOf[T](c), on: enabled})
}

// QueueSend queues [Sender.SendTo]; with the zero Entity it broadcasts.
func QueueSend[T any](c *Commands, to Entity, event T) {
	queueValue(c, command{kind: commandSend, entity: to}, event)
}

// Fork returns an empty buffer whose commands are applied at this point of c's,
// whenever they are recorded. Forking once per piece of work, in order, makes
// the result independent of which worker did what. It is valid until c is applied.
func (c *Commands) Fork() *Commands {
	if c.forked == len(c.forks) {
		c.forks = append(c.forks, &Commands{})
	}
	c.push(command{kind: commandFork, index: c.forked})
	c.forked++
	return c.forks[c.forked-1]
}

func (c *Commands) checkNotFrozen() {
	if c.frozen {
		panic("ecs: a system's own Commands or Sender was used from work that is spread over workers; " +
			"queue on the Commands that come with the batch, events with QueueSend")
	}
}

// Apply runs the commands in order and empties the buffer.
func (c *Commands) Apply(w *World) {
	if len(c.list) == 0 {
		return
	}
	defer c.Discard()
	for i := 0; i < len(c.list); i++ { //nolint:intrange // a hook may record more
		c.apply(w, &c.list[i])
	}
}

// Discard empties the buffer without applying it.
func (c *Commands) Discard() {
	for _, fork := range c.forks[:c.forked] {
		fork.Discard()
	}
	for _, values := range c.used {
		values.reset()
	}
	clear(c.list)
	c.list, c.used, c.forked = c.list[:0], c.used[:0], 0
}

// queued reports whether c or one of its forks holds a command.
func (c *Commands) queued() bool {
	return slices.ContainsFunc(c.list, func(one command) bool { return one.kind != commandFork || c.forks[one.index].queued() })
}

func (c *Commands) push(cmd command) {
	c.checkNotFrozen()
	c.list = append(c.list, cmd)
}

func (c *Commands) apply(w *World, cmd *command) {
	switch cmd.kind {
	case commandDestroy:
		w.Destroy(cmd.entity)
	case commandSetParent:
		if w.changeable(cmd.entity) == nil {
			return
		}
		if err := w.SetParent(cmd.entity, cmd.parent); err != nil {
			w.Report(err)
		}
	case commandSetActive:
		w.SetActive(cmd.entity, cmd.on)
	case commandAddTag:
		w.AddTag(cmd.entity, cmd.tag)
	case commandRemoveTag:
		w.RemoveTag(cmd.entity, cmd.tag)
	case commandDo:
		cmd.do(w)
	case commandFork:
		c.forks[cmd.index].Apply(w)
	default:
		cmd.values.apply(w, cmd)
	}
}

func stashOf[T any](c *Commands) *typedStash[T] {
	c.checkNotFrozen()
	key := reflect.TypeFor[T]()
	s, ok := c.values[key].(*typedStash[T])
	if !ok {
		if c.values == nil {
			c.values = map[reflect.Type]stash{}
		}
		s = &typedStash[T]{}
		c.values[key] = s
	}
	return s
}

func queueValue[T any](c *Commands, cmd command, value T) {
	s := stashOf[T](c)
	if len(s.values) == 0 {
		c.used = append(c.used, s)
	}
	cmd.values, cmd.index = s, len(s.values)
	s.values = append(s.values, value)
	c.push(cmd)
}

func (s *typedStash[T]) apply(w *World, c *command) {
	switch c.kind {
	case commandAdd:
		Component[T](w).Add(c.entity, s.values[c.index])
	case commandSet:
		Component[T](w).Set(c.entity, s.values[c.index])
	case commandRemove:
		Component[T](w).Remove(c.entity)
	case commandSetEnabled:
		Component[T](w).SetEnabled(c.entity, c.on)
	default:
		channelOf[T](w).send(c.entity, s.values[c.index])
	}
}

func (s *typedStash[T]) reset() {
	clear(s.values)
	s.values = s.values[:0]
}
