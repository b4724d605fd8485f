package ecs

// keptRows is how many births or queued changes a safe point may handle before
// it gives back the memory that they waited in. Up to that it is kept for the
// next, so that a steady frame allocates nothing.
const keptRows = 1 << 15

// pushBirths queues new entities. Those spawned one after another share an op.
func (q *queue) pushBirths(entities []Entity) {
	for _, e := range entities {
		q.births = append(q.births, e.index)
	}
	if last := len(q.ops) - 1; last < q.next || q.ops[last].kind != opBirth {
		q.push(op{kind: opBirth})
	}
	q.ops[len(q.ops)-1].value = int32(len(q.births))
}

func (w *World) runBirths(end int) {
	for q := &w.queue; q.born < end; q.born++ {
		w.runBirth(q.births[q.born])
	}
}

func (w *World) runBirth(index uint32) {
	r := w.records.At(index)
	if nursery := w.tables[r.table]; nursery.nursery > 0 {
		if w.dying(index) {
			return // nothing has met it, so it gets no hooks
		}
		home := w.archetype(archetypeKey{mask: nursery.mask})
		if home.hooked || nursery.anyFlag(destroyedFlag) { // a hook may yet destroy the others unseen
			w.move(r, home)
		} else {
			w.moveAll(nursery, w.tableFor(home, len(nursery.entities)))
		}
	}
	if t := w.tables[r.table]; t.hooked {
		e := w.entityAt(index)
		w.callAdded(e, t, &mask{})
		w.call(&w.lifecycle.added, e, nil)
	}
}

// moveAll empties a nursery into a table of its archetype.
func (w *World) moveAll(nursery, home *table) {
	first, n := len(home.entities), len(nursery.entities)
	w.redirect(nursery.entities, home.id, first)
	carryAllFlags(nursery, home, first)
	nursery.clearFlags()
	if first == 0 && n > keptRows && cap(nursery.entities) <= n+n/4 {
		home.takeStorage(nursery)
	} else {
		home.takeRows(nursery)
	}
	for _, m := range home.marks {
		m.resize()
		m.markRange(first, first+n)
	}
}

func (t *table) takeStorage(from *table) {
	t.entities = from.entities
	for i := range t.columns {
		t.columns[i].setData(t.id, from.columns[i].data)
	}
	from.dropStorage()
}

func (t *table) takeRows(from *table) {
	first, n := len(t.entities), len(from.entities)
	t.reserve(n)
	t.entities, from.entities = append(t.entities, from.entities...), from.entities[:0]
	for i := range t.columns {
		c, old := &t.columns[i], &from.columns[i]
		c.typ.copyMany(c.at(first), old.data, n)
		c.typ.forgetMany(old.data, n)
	}
	from.idle = false
}

// forgetBirths ends a safe point, after which every nursery is empty.
func (w *World) forgetBirths() {
	q := &w.queue
	if len(q.births) > keptRows {
		q.births = nil
		for _, t := range w.tables {
			if t.nursery > 0 {
				t.dropStorage()
			}
		}
	}
	q.births, q.born = q.births[:0], 0
}
