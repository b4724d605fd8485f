package ecs

// DestroyAll is [World.Destroy] for every entity of the query. Archetypes
// without hooks, relatives or rows that the query leaves out go whole, which is many times faster.
func (w *World) DestroyAll(q *Query) {
	w.changeAll(q, func(t *table) bool {
		if t.mask.has(w.hierarchy.hasParent) || t.mask.has(w.hierarchy.hasChildren) {
			return false
		}
		w.reclaimTable(t)
		return true
	}, func(e Entity) { w.Destroy(e) })
}

// AddAll is [Store.Add] for every entity of the query, each of which gets a
// shallow copy of value. Archetypes move whole, as in [World.DestroyAll].
func (s Store[T]) AddAll(q *Query, value T) {
	typ, w := s.t, s.t.world
	typ.checkNotDerived()
	w.changeAll(q, func(from *table) bool {
		if from.mask.has(typ) {
			return true
		}
		to := w.neighbour(from, typ)
		if to.hooked {
			return false
		}
		added := s.Reader.Of(w.moveTable(from, to, typ))
		for i := range added {
			added[i] = value
		}
		return true
	}, func(e Entity) { s.Add(e, value) })
}

// RemoveAll is [Store.Remove] for every entity of the query. Archetypes move whole, as in [World.DestroyAll].
func (s Store[T]) RemoveAll(q *Query) {
	typ, w := s.t, s.t.world
	typ.checkNotDerived()
	w.changeAll(q, func(from *table) bool {
		if from.mask.has(typ) {
			w.moveTable(from, w.neighbour(from, typ), nil)
		}
		return true
	}, func(e Entity) { s.Remove(e) })
}

// changeAll offers whole each table of q that may be changed at once, and passes
// the entities of the others to one.
func (w *World) changeAll(q *Query, whole func(*table) bool, one func(Entity)) {
	if q.world != w {
		panic("ecs: the query belongs to another world; make one from this world")
	}
	pinned := w.deferring()
	w.beginDefer()
	defer w.endDefer()
	for _, t := range q.matched() {
		lo, hi := q.nextRun(t, 0)
		if lo >= hi || !pinned && !t.hooked && hi-lo == len(t.entities) && whole(t) {
			continue
		}
		for ; lo < hi; lo, hi = q.nextRun(t, hi) {
			for _, e := range t.entities[lo:hi] {
				one(e)
			}
		}
	}
}

func (w *World) reclaimTable(t *table) {
	if len(w.tags.ofEntity)+len(w.events.ofEntity) > 0 {
		for _, e := range t.entities {
			w.tags.forget(e)
			w.events.forget(e)
		}
	}
	for rest := t.entities; len(rest) > 0; {
		first := rest[0].index
		n := adjacent(rest, int(64-first%64))
		clear(w.records.MakeRun(first)[:n])
		w.indices.FreeRun(first, n)
		rest = rest[n:]
	}
	w.alive -= len(t.entities)
	w.empty(t)
}

// moveTable is move for all the rows of a table, and returns where they are now.
// The caller fills the column of unfilled.
func (w *World) moveTable(from *table, a *archetype, unfilled *Type) Batch {
	to := w.tableFor(a, len(from.entities))
	first, n := len(to.entities), len(from.entities)
	w.redirect(from.entities, to.id, first)
	if w.probe != nil {
		w.probe.moved(from, to, n)
	}
	if first == 0 && n > cap(from.entities)/2 && cap(from.entities) <= max(to.bulk, pageRows) { // equal capacities let the columns change hands uncopied
		to.reserve(cap(from.entities))
	}
	to.reserve(n)
	to.entities = append(to.entities, from.entities...)
	for i := range to.columns {
		c := &to.columns[i]
		switch old := c.typ.columnIn(from.id); {
		case old != nil && first == 0 && cap(to.entities) == cap(from.entities):
			unused := c.data
			c.setData(to.id, old.data)
			old.setData(from.id, unused)
		case old != nil:
			c.typ.copyMany(c.at(first), old.data, n)
		case c.typ != unfilled:
			c.typ.fill(c.at(first), c.typ.initial, n)
		}
	}
	for _, next := range to.marks {
		next.inherit(next.reader.marksOf(from.id), first, n)
	}
	carryAllFlags(from, to, first)
	w.empty(from)
	return Batch{to, first, first + n}
}

// empty is vacate for all the rows of a table.
func (w *World) empty(t *table) {
	w.markEntities(t.entities)
	t.clearFlags()
	for _, m := range t.marks {
		m.vacateAll()
	}
	for i := range t.columns {
		t.columns[i].typ.forgetMany(t.columns[i].data, len(t.entities))
	}
	t.entities = t.entities[:0]
	w.retire(t)
}

// inherit is carryMarks for all n rows of old, which may be nil, arriving at first.
func (m *marks) inherit(old *marks, first, n int) {
	if old != nil {
		m.known.addShifted(old.known, first, n)
		clear(old.known[:(n+63)>>6])
	}
	switch {
	case old == nil || old.variant != m.variant:
		m.markRange(first, first+n)
	case old.dirty.next(0) >= 0: // not the summary, whose needless bits depend on Trim and on restores
		m.dirty.addShifted(old.dirty, first, n)
		m.summary.addRange(first>>6, (first+n-1)>>6+1)
		m.reader.pending.add(m.slot)
	}
}

func (m *marks) vacateAll() {
	entities := m.table.entities
	known := m.known[:(len(entities)+63)>>6]
	for lo := known.next(0); lo >= 0; {
		hi := known.runEnd(lo)
		m.reader.removed = append(m.reader.removed, entities[lo:hi]...)
		lo = known.next(hi)
	}
	clear(known)
	clear(m.dirty[:len(known)])
	clear(m.summary)
}
