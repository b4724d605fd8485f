package ecs

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Internals is for Tandem's own packages; not part of the API.
func Internals(_ plumbing.Key, w *World) plumbing.World[Scope, Commands, Changes, Entity] {
	return internals{w}
}

// internals is one pointer, so putting it in an interface allocates nothing.
type internals struct{ world *World }

func (in internals) NewAccess() (Scope, plumbing.Access, *Commands) {
	a := &access{world: in.world}
	in.world.systems = append(in.world.systems, a)
	return a, a, &a.commands
}

func (in internals) NewAuditor() plumbing.Auditor { return newAuditor(in.world) }

func (in internals) NewProbe() plumbing.Probe { return newProbe(in.world) }

func (in internals) NewLateWrites(components []reflect.Type, queries []Scope) plumbing.LateWrites[Entity] {
	return newLateWrites(in.world, components, queries)
}

func (in internals) Begin() { in.world.begun = true }

func (in internals) NewHistory(depth int) history.Owner { return newPast(in.world, depth) }

func (in internals) Edited() bool { return in.world.past.edited() || in.Undelivered() }

func (in internals) OnHistory(start func(depth int) history.Owner) {
	w := in.world
	if w.owners = append(w.owners, start); w.past != nil {
		w.past.join(start(w.past.depth))
	}
}

func (in internals) Rewinds(reader *Changes) { reader.rewinds = true }

func (in internals) NewHasher() plumbing.Hasher { return &hasher{in.world.openLedger()} }

func (in internals) NewTracer(step *uint64) plumbing.Tracer { return newTracer(in.world, step) }

func (in internals) Tracer() plumbing.Tracer {
	if t := in.world.hashing.tracer; t.recording() {
		return t
	}
	return nil
}

func (in internals) OnHash(start func(plumbing.Ledger[Entity]) plumbing.Reporter) {
	h := &in.world.hashing
	if h.reporters = append(h.reporters, start); h.ledger != nil {
		h.ledger.reporters = append(h.ledger.reporters, start(h.ledger))
	}
}

func (in internals) Exempt(t reflect.Type) {
	in.world.hashing.exempt = append(in.world.hashing.exempt, t)
}

func (in internals) Revise() { in.world.hashing.revision++ }

func (in internals) Walker() *deep.Walker { return &in.world.walker }

func (in internals) Meter() *plumbing.Meter { return &in.world.meter }

func (in internals) AccessOf(s Scope) plumbing.Access {
	if a := s.bind().access; a != nil {
		return a
	}
	return nil
}

func (in internals) Spawned() uint64 { return in.world.spawned }

func (in internals) OnTrim(trim func()) { in.world.trims = append(in.world.trims, trim) }

func (in internals) OnError(watch func(error)) {
	in.world.errors.watchers = append(in.world.errors.watchers, watch)
}

func (in internals) TakeHandlerPanic() (err error) {
	err, in.world.errors.panicked = in.world.errors.panicked, nil
	return err
}

func (in internals) Undelivered() bool {
	log := &in.world.errors
	log.mutex.Lock()
	defer log.mutex.Unlock()
	return len(in.world.events.order)+len(log.reported) > 0
}

func (in internals) Replace(prepare func() bool, commit func()) {
	q := &in.world.queue
	in.world.Defer(func() {
		q.push(op{kind: opNothing}) // or new births would share the op of earlier ones
		start := len(q.ops)
		if !prepare() {
			return
		}
		prepared := slices.Clone(q.ops[start:])
		q.ops = q.ops[:start]
		commit()
		q.ops = append(q.ops, prepared...)
	})
}

func (in internals) Browser() plumbing.Browser[Entity] { return browser(in) }

func (in internals) Knows(component reflect.Type) bool { return in.world.typeIndex[component] != nil }

func (in internals) Peek(component reflect.Type, e Entity) unsafe.Pointer {
	if t := in.world.typeIndex[component]; t != nil {
		return t.address(e)
	}
	return nil
}

func (in internals) Edit(component reflect.Type, e Entity) unsafe.Pointer {
	if t := in.world.typeIndex[component]; t != nil {
		return t.markedAddress(e)
	}
	return nil
}
