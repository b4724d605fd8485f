package ecs

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

// Unhashed is a component for what may differ between peers, such as each one's camera. Its
// entity is restored like any other, but is left out of the state hash and of rollback checks.
// It still takes a serial number, so all peers must spawn it at the same point.
type Unhashed struct{}

// hashing is what a world knows about its hash, whether or not anything asks for it.
type hashing struct {
	ledger    *ledger // nil unless there is a hasher or a tracer
	tracer    *tracer
	reporters []func(plumbing.Ledger[Entity]) plumbing.Reporter
	exempt    []reflect.Type
	revision  int // counts the replacements of code
}

// ledger holds a hash of each value in the world, and their total. The values are in accounts:
// one for each type of component and of resource, one for the entities' outlines, and those of
// the reporters. A sum owes nothing to order, so replacing one value's hash updates the total.
type ledger struct {
	world *World
	users int
	total uint64
	// counted has, by entity index, the serial of the live entity unless that is Unhashed.
	counted storage.Array[uint64]

	accounts   []*account
	components []componentAccount
	types      int // how many of the world's have been looked at
	resources  map[reflect.Type]*account
	named      map[string]*account
	reporters  []plumbing.Reporter
	spawned    *account
	outlines   outlines
}

// account holds the values of one name and type.
type account struct {
	name  string
	seed  uint64
	typ   *deep.Type
	zero  uint64              // the hash of the zero value
	cells storage.Array[cell] // by entity index
}

// cell is zero where there is no value.
type cell struct{ serial, sum uint64 }

type componentAccount struct {
	*account
	component *Type
	changes   *Changes
}

// openLedger returns the world's ledger, for the caller to close.
func (w *World) openLedger() *ledger {
	if w.hashing.ledger == nil {
		w.hashing.ledger = &ledger{world: w}
		w.hashing.ledger.start()
	}
	w.hashing.ledger.users++
	return w.hashing.ledger
}

func (l *ledger) start() {
	*l = ledger{world: l.world, users: l.users, resources: map[reflect.Type]*account{}, named: map[string]*account{}}
	l.spawned = l.open("the number of entities ever spawned", reflect.TypeFor[uint64]())
	l.outlines.start(l)
	for _, start := range l.world.hashing.reporters {
		l.reporters = append(l.reporters, start(l))
	}
}

func (l *ledger) open(name string, t reflect.Type) *account {
	a := &account{name: name, seed: deep.String(0, name)}
	a.setType(l.world, t)
	l.accounts = append(l.accounts, a)
	return a
}

func (a *account) setType(w *World, t reflect.Type) {
	a.typ = deep.Of(t)
	a.zero = w.walker.Hash(a.typ, reflect.New(t).UnsafePointer())
}

func (l *ledger) close() {
	if l.users--; l.users == 0 {
		l.stop()
		l.world.hashing.ledger = nil
	}
}

func (l *ledger) stop() {
	for _, c := range l.components {
		c.changes.Close()
	}
	for _, r := range l.reporters {
		r.Close()
	}
	l.outlines.members.Close()
}

// update brings the total up to date.
func (l *ledger) update() {
	w := l.world
	l.outlines.update(l)
	l.put(l.spawned, Entity{}, unsafe.Pointer(&w.spawned), false)
	for ; l.types < len(w.types); l.types++ {
		if t := w.types[l.types]; l.covers(t.reflected) && t != w.hierarchy.hasParent && t != w.hierarchy.hasChildren {
			l.components = append(l.components, componentAccount{l.open(t.String(), t.reflected), t, t.everywhere().Changes()})
		}
	}
	for i := range l.components {
		l.updateComponents(&l.components[i])
	}
	l.updateResources()
	for _, r := range l.reporters {
		r.Report()
	}
}

func (l *ledger) covers(t reflect.Type) bool {
	return !deep.Of(t).Wiring() && !slices.Contains(l.world.hashing.exempt, t)
}

func (l *ledger) updateComponents(c *componentAccount) {
	for change, batch := range c.changes.Drain() {
		for i, e := range batch.Entities() {
			if change == Removed {
				l.drop(c.account, e.index)
			} else {
				row := batch.lo + i
				l.put(c.account, e, c.component.columns[batch.table.id].at(row), batch.table.hasFlag(c.component.disabled, row))
			}
		}
	}
}

// updateResources looks at them all, since nothing marks one.
func (l *ledger) updateResources() {
	for t, pointer := range l.world.resources {
		a, known := l.resources[t]
		if !known {
			if l.covers(t) {
				a = l.open("the resource "+typeName(t), t)
			}
			l.resources[t] = a
		}
		if a != nil {
			l.put(a, Entity{}, reflect.ValueOf(pointer).UnsafePointer(), false)
		}
	}
}

// Put implements [plumbing.Ledger].
func (l *ledger) Put(name string, e Entity, pointer any) {
	v, a := reflect.ValueOf(pointer), l.named[name]
	if a == nil {
		a = l.open(name, v.Type().Elem())
		l.named[name] = a
	} else if a.typ.Reflect() != v.Type().Elem() {
		a.setType(l.world, v.Type().Elem()) // a class was replaced
	}
	l.put(a, e, v.UnsafePointer(), false)
}

// Drop implements [plumbing.Ledger].
func (l *ledger) Drop(name string, index int) {
	if a := l.named[name]; a != nil {
		l.drop(a, uint32(index))
	}
}

// put takes a value. One that belongs to no entity and is zero counts as none, because
// merely asking for a resource makes it.
func (l *ledger) put(a *account, e Entity, value unsafe.Pointer, disabled bool) {
	sum := l.world.walker.Hash(a.typ, value)
	if e.IsZero() && sum == a.zero {
		l.drop(a, 0)
		return
	}
	if disabled {
		sum = ^sum
	}
	now := cell{e.serial, deep.Finish(deep.Mix(deep.Mix(sum, a.seed), e.serial))}
	c := a.cells.Make(e.index)
	if *c == now {
		return
	}
	if c.serial != e.serial {
		l.drop(a, e.index)
	}
	if l.counts(e.index, e.serial) {
		l.total += now.sum - c.sum
	}
	*c = now
	if t := l.world.hashing.tracer; t != nil {
		t.changed(a, e.index, now, valueAt(a.typ.Reflect(), value), disabled)
	}
}

func (l *ledger) drop(a *account, index uint32) {
	c := a.cells.At(index)
	if c == nil || c.sum == 0 {
		return
	}
	if l.counts(index, c.serial) {
		l.total -= c.sum
	}
	if t := l.world.hashing.tracer; t != nil {
		t.changed(a, index, cell{serial: c.serial}, reflect.Value{}, false)
	}
	*c = cell{}
}

// counts reports whether an entity's values are in the total. Those of one that is dead or
// Unhashed are hashed all the same, since nothing marks them when that changes.
func (l *ledger) counts(index uint32, serial uint64) bool { return l.counted.Get(index) == serial }

// count chooses whose values at an index are in the total.
func (l *ledger) count(index uint32, serial uint64) {
	was := l.counted.Get(index)
	for _, a := range l.accounts {
		c := a.cells.Get(index)
		if c.serial == was {
			l.total -= c.sum
		}
		if c.serial == serial {
			l.total += c.sum
		}
	}
	*l.counted.Make(index) = serial
}

func (l *ledger) trim() {
	l.counted.Trim()
	for _, a := range l.accounts {
		a.cells.Trim()
	}
}

type hasher struct{ ledger *ledger }

func (h *hasher) Sum() uint64 {
	h.ledger.update()
	h.ledger.trim()
	return h.ledger.total
}

func (h *hasher) Close() {
	if h.ledger != nil {
		h.ledger.close()
		h.ledger = nil
	}
}
