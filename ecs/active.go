package ecs

// Active reports whether e is alive and has not been deactivated.
func (v View) Active(e Entity) bool {
	r := v.w.readable(e)
	return r != nil && !v.w.tables[r.table].hasFlag(inactiveFlag, int(r.row))
}

// SetActive takes e out of queries, and so out of systems, physics and
// rendering, or brings it back. It acts at once, moves no data and leaves e's
// children alone. It reports whether e is alive.
func (w *World) SetActive(e Entity, active bool) bool {
	r := w.changeable(e)
	if r == nil {
		return false
	}
	t, row := w.tables[r.table], int(r.row)
	w.markMetadata(e.index)
	if !t.toggle(inactiveFlag, row, !active) || !t.hooked || t.nursery > 0 {
		return true
	}
	for _, typ := range t.types {
		if !t.hasFlag(typ.disabled, row) && !w.queue.leaving(e, typ) {
			typ.queueToggleHooks(e, active)
		}
	}
	w.queue.push(op{kind: opActiveHooks, entity: e, on: active})
	w.settle()
	return true
}

// SetTreeActive calls SetActive on e and all its descendants, parents first.
// It reports whether e is alive.
func (w *World) SetTreeActive(e Entity, active bool) bool {
	w.beginDefer()
	defer w.endDefer()
	alive := w.SetActive(e, active)
	for descendant := range w.Descendants(e) {
		w.SetActive(descendant, active)
	}
	return alive
}

// Enabled reports whether e has the component and it has not been disabled.
// The entity's active flag is separate.
func (t *Type) Enabled(e Entity) bool {
	r := t.world.readable(e)
	return r != nil && t.columnIn(r.table) != nil && !t.world.tables[r.table].hasFlag(t.disabled, int(r.row))
}

// SetEnabled is [Store.SetEnabled].
func (t *Type) SetEnabled(e Entity, enabled bool) bool {
	w := t.world
	switch r := w.changeable(e); {
	case r == nil:
		return false
	case w.queue.awaits(e, t):
		w.queue.push(op{kind: opEnable, entity: e, typ: t, on: enabled})
		return !w.queue.leaving(e, t)
	case t.columnIn(r.table) == nil:
		return false
	case t.storeEnabled(r, enabled):
		t.queueToggleHooks(e, enabled)
		w.settle()
	}
	return true
}

// storeEnabled reports whether the change is one that hooks hear of.
func (t *Type) storeEnabled(r *record, enabled bool) bool {
	table, row, c := t.world.tables[r.table], int(r.row), t.columnIn(r.table)
	if c == nil || !table.toggle(t.disabledFlag(), row, !enabled) {
		return false
	}
	c.touch(row)
	t.world.changed.Mark(table.entities[row].index)
	t.world.probe.toggled(t, table.entities[row])
	return table.nursery == 0 && !table.hasFlag(inactiveFlag, row)
}

func (t *Type) queueToggleHooks(e Entity, enabled bool) {
	if !t.hooks.toggled(enabled).Empty() {
		t.world.queue.push(op{kind: opToggleHooks, entity: e, typ: t, on: enabled})
	}
}
