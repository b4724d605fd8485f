package ecs

import (
	"slices"
	"unsafe"
)

// queue holds the structural changes and hook calls that wait for a safe point.
// Running both from one first-in, first-out list is what keeps hooks paired and
// in order whatever they do themselves.
type queue struct {
	ops     []op
	next    int      // the first op that has not begun
	births  []uint32 // entity indices
	born    int      // how many of births have been run
	panics  []error  // of hooks
	awaited map[componentKey]pendingChange
	staged  []*Type
	later   []func() // see World.WhenSettled
}

type opKind uint8

const (
	opBirth opKind = iota
	opSet
	opRemove
	opEnable
	opDestroy
	opToggleHooks
	opActiveHooks
	opNothing // only makes the next safe point run the queue
)

type op struct {
	entity Entity
	typ    *Type
	value  int32 // index in typ.staged, or end in births
	kind   opKind
	on     bool
}

type componentKey struct{ entity, typ uint32 }

// pendingChange sums up the queued changes to one component, so that Add and Remove can answer truthfully.
type pendingChange struct {
	ops     int32
	leaving bool
}

// staging holds values of one type, such as those of queued additions, without boxing them.
type staging struct {
	data          unsafe.Pointer
	len, capacity int
}

// extend returns where to write n more values.
func (s *staging) extend(t *Type, n int) unsafe.Pointer {
	if s.len+n > s.capacity {
		s.capacity = max(2*s.capacity, s.len+n, 4)
		s.data = t.resized(s.data, s.len, s.capacity)
	}
	s.len += n
	return t.at(s.data, s.len-n)
}

func keyOf(e Entity, t *Type) componentKey { return componentKey{e.index, uint32(t.id)} }

func (q *queue) push(o op) { q.ops = append(q.ops, o) }

func (q *queue) awaits(e Entity, t *Type) bool {
	return len(q.awaited) > 0 && q.awaited[keyOf(e, t)].ops > 0
}

func (q *queue) leaving(e Entity, t *Type) bool {
	return len(q.awaited) > 0 && q.awaited[keyOf(e, t)].leaving
}

func (q *queue) pushAwaited(o op) {
	if q.awaited == nil {
		q.awaited = map[componentKey]pendingChange{}
	}
	key := keyOf(o.entity, o.typ)
	q.awaited[key] = pendingChange{q.awaited[key].ops + 1, o.kind == opRemove}
	q.push(o)
}

func (q *queue) done(o op) {
	key := keyOf(o.entity, o.typ)
	if left := q.awaited[key]; left.ops > 1 {
		q.awaited[key] = pendingChange{left.ops - 1, left.leaving}
	} else {
		delete(q.awaited, key)
	}
}

func (q *queue) pushRemove(e Entity, t *Type) { q.pushAwaited(op{kind: opRemove, entity: e, typ: t}) }

// pushSet returns where to write the value.
func (q *queue) pushSet(e Entity, t *Type) unsafe.Pointer {
	s := &t.staged
	if s.len == 0 {
		q.staged = append(q.staged, t)
	}
	q.pushAwaited(op{kind: opSet, entity: e, typ: t, value: int32(s.len)})
	return s.extend(t, 1)
}

// settle runs the queue if this is a safe point.
func (w *World) settle() {
	if len(w.queue.ops) > 0 && !w.deferring() {
		w.flush()
	}
}

func (w *World) flush() {
	q := &w.queue
	w.deferDepth.Add(1)
	w.compared = allBits &^ dyingBit
	for q.next < len(q.ops) {
		q.next++
		w.run(q.ops[q.next-1])
	}
	q.reset()
	w.forgetBirths()
	w.compared = allBits
	w.deferDepth.Add(-1)

	// Only now, so that the handler finds the world whole.
	panics := q.panics
	q.panics = nil
	for _, err := range panics {
		w.errors.handle(err)
	}
	for len(q.later) > 0 {
		f := q.later[0]
		q.later = slices.Delete(q.later, 0, 1)
		f()
	}
}

// WhenSettled calls f as soon as no loop, [World.Defer] or hook is in progress
// and all queued changes are made, which may be at once. A hook can so put off
// work until the hooks of a whole prefab or scene have run. Nothing that f does is queued.
func (w *World) WhenSettled(f func()) {
	switch {
	case w.concurrent:
		panic("ecs: WhenSettled was called from parallel code; use Do on the system's Commands")
	case w.deferring():
		w.queue.later = append(w.queue.later, f)
		w.queue.push(op{kind: opNothing})
	default:
		f()
	}
}

func (q *queue) reset() {
	large := len(q.ops) > keptRows
	for _, t := range q.staged {
		if t.staged.len = 0; large {
			t.staged = staging{}
		}
	}
	if large {
		q.ops, q.awaited = nil, nil
	}
	q.ops, q.staged, q.next = q.ops[:0], q.staged[:0], 0
}

func (w *World) run(o op) {
	switch o.kind {
	case opBirth:
		w.runBirths(int(o.value))
	case opSet:
		w.runSet(o)
	case opRemove:
		w.runRemove(o)
	case opEnable:
		if r := w.live(o.entity); r != nil && o.typ.storeEnabled(r, o.on) {
			w.call(o.typ.hooks.toggled(o.on), o.entity, o.typ)
		}
	case opDestroy:
		w.runDestroy(o.entity)
	case opToggleHooks:
		if o.typ.Has(o.entity) {
			w.call(o.typ.hooks.toggled(o.on), o.entity, o.typ)
		}
	case opActiveHooks:
		w.call(w.lifecycle.toggled(o.on), o.entity, nil)
	}
}

func (w *World) runSet(o op) {
	w.queue.done(o)
	value := o.typ.at(o.typ.staged.data, int(o.value))
	r := w.live(o.entity)
	if r == nil {
		o.typ.forget(value)
		return
	}
	from := w.tables[r.table]
	if !from.mask.has(o.typ) {
		w.move(r, w.neighbour(from, o.typ))
	}
	c, row := o.typ.columns[r.table], int(r.row)
	o.typ.copyOne(c.at(row), value)
	o.typ.forget(value)
	c.touch(row)
	if to := w.tables[r.table]; to.hooked && to.nursery == 0 {
		w.callAdded(o.entity, to, &from.mask)
	}
}

func (w *World) runRemove(o op) {
	if r := w.live(o.entity); r != nil && o.typ.columnIn(r.table) != nil {
		from := w.tables[r.table]
		to := w.neighbour(from, o.typ)
		if from.hooked && from.nursery == 0 {
			w.callRemoved(o.entity, from, &to.mask)
		}
		w.move(r, to)
	}
	w.queue.done(o) // last, so that the hooks see the component as leaving
}

func (w *World) runDestroy(e Entity) {
	r := w.records.At(e.index)
	if t := w.tables[r.table]; t.hooked && t.nursery == 0 {
		w.callRemoved(e, t, &mask{})
		w.call(&w.lifecycle.removed, e, nil)
	}
	if w.hierarchy.linked(e.index) {
		w.unlink(e.index)
	}
	w.reclaim(e, r, w.tables[r.table])
}
