package ecs

import "unsafe"

// pinned reports whether somebody may be holding slices of t.
func (w *World) pinned(t *table) bool { return w.deferring() && t.nursery <= w.filling }

// slot returns where to write e's component, adding one if need be, or nil if
// there is nothing to write. The caller writes the value, then calls settle.
func (t *Type) slot(e Entity, replace bool) unsafe.Pointer {
	w := t.world
	r := w.live(e)
	if r == nil || w.concurrent {
		w.refuse(e)
		return nil
	}
	if t.columnIn(r.table) == nil {
		t.checkNotDerived()
	}
	return t.place(e, r, replace)
}

func (t *Type) place(e Entity, r *record, replace bool) unsafe.Pointer {
	w, from := t.world, t.world.tables[r.table]
	if w.queue.awaits(e, t) {
		if !replace && !w.queue.leaving(e, t) {
			return nil
		}
		return w.queue.pushSet(e, t)
	}
	if c := t.columnIn(r.table); c != nil {
		if !replace {
			return nil
		}
		c.touch(int(r.row))
		return c.at(int(r.row))
	}
	to := w.neighbour(from, t)
	if w.pinned(from) || to.hooked && to.nursery == 0 {
		return w.queue.pushSet(e, t)
	}
	w.move(r, to)
	return t.columns[r.table].at(int(r.row))
}

// Remove is [Store.Remove].
func (t *Type) Remove(e Entity) bool {
	t.checkNotDerived()
	r := t.world.live(e)
	if r == nil || t.world.concurrent {
		t.world.refuse(e)
		return false
	}
	removed := t.displace(e, r)
	t.world.settle()
	return removed
}

func (t *Type) displace(e Entity, r *record) bool {
	w, from := t.world, t.world.tables[r.table]
	awaited := w.queue.awaits(e, t)
	if w.queue.leaving(e, t) || !awaited && t.columnIn(r.table) == nil {
		return false
	}
	if awaited || w.pinned(from) || from.hooked && from.nursery == 0 {
		w.queue.pushRemove(e, t)
	} else {
		w.move(r, w.neighbour(from, t))
	}
	return true
}

// Destroy removes e and its descendants, and reports whether e was alive. It is
// safe anywhere, and twice. They are dead at once; their hooks run, children
// first, and their storage is reclaimed when no iteration is in progress.
func (w *World) Destroy(e Entity) bool {
	r := w.live(e)
	if r == nil || w.concurrent {
		w.refuse(e)
		return false
	}
	if t := w.tables[r.table]; !w.deferring() && !t.hooked && !w.hierarchy.linked(e.index) {
		w.alive--
		w.reclaim(e, r, t)
		return true
	}
	w.markTreeDead(e.index)
	w.settle()
	return true
}

// markDead makes an entity dead and queues the rest of its destruction.
func (w *World) markDead(index uint32) {
	r := w.records.At(index)
	r.serial |= dyingBit
	w.alive--
	w.tables[r.table].toggle(destroyedFlag, int(r.row), true)
	w.queue.push(op{kind: opDestroy, entity: w.entityAt(index)})
}

func (w *World) reclaim(e Entity, r *record, t *table) {
	if len(w.tags.ofEntity) > 0 {
		w.tags.forget(e)
	}
	if len(w.events.ofEntity) > 0 {
		w.events.forget(e)
	}
	w.vacate(t, int(r.row))
	*r = record{}
	if w.indices.Free(e.index); t.bulk > 0 {
		w.drain(t)
	}
}
