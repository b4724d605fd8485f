package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// rowMover is the scratch for putting entities back in their rows.
type rowMover struct {
	gained  []int    // rows, by table id
	tables  []*table // whose count may not be 0
	carried []carriedMark
	flags   []flag
}

// carriedMark is what a reader knew of an entity that is on its way to another row.
type carriedMark struct {
	to           *marks
	row          int
	known, dirty bool
}

func (m *rowMover) count(t *table, rows int) {
	if m.gained = storage.Lengthened(m.gained, int(t.id)+1); m.gained[t.id] == 0 {
		m.tables = append(m.tables, t)
	}
	m.gained[t.id] += rows
}

// restoreRows takes every misplaced entity out before it puts any in, so their rows are free by then.
func (p *past) restoreRows(changed []uint32) (counts history.Counts) {
	w, m := p.world, &p.rows
	for _, index := range changed {
		now, then := w.records.Get(index), w.changed.Saved(index).record
		if now != then && now.serial != 0 {
			p.takeOut(now, then)
			m.count(w.tables[now.table], -1)
		}
		if now != then && then.serial != 0 {
			m.count(w.tables[then.table], 1)
		}
	}
	for _, t := range m.tables {
		rows := len(t.entities) + m.gained[t.id]
		if rows > cap(t.entities) {
			t.grow(max(rows, min(2*cap(t.entities), pageRows)))
		}
		t.entities, t.idle, m.gained[t.id] = t.entities[:rows], false, 0
	}
	for _, index := range changed {
		if then := w.changed.Saved(index); w.records.Get(index) != then.record {
			counts.Add(p.putIn(index, then))
		}
	}
	for _, c := range m.carried {
		if c.known {
			c.to.known.add(c.row)
		}
		if c.dirty {
			c.to.mark(c.row)
		}
	}
	if m.tables, m.carried = slices.Delete(m.tables, 0, len(m.tables)), m.carried[:0]; cap(m.carried) > keptRows {
		m.carried = nil
	}
	return counts
}

func (p *past) takeOut(now, then record) {
	t, row := p.world.tables[now.table], int(now.row)
	if now.serial == then.serial {
		for _, next := range p.world.tables[then.table].marks {
			old := next.reader.marksOf(t.id)
			known, dirty := old != nil && old.known.take(row), old == nil || old.dirty.has(row) || old.variant != next.variant
			p.rows.carried = append(p.rows.carried, carriedMark{next, int(then.row), known, dirty})
		}
	}
	for _, m := range t.marks {
		m.leave(row)
		m.dirty.remove(row)
	}
	for f := range flag(len(t.flags)) {
		t.storeFlag(f, row, false)
	}
	for i := 0; t.pointers && i < len(t.columns); i++ {
		t.columns[i].typ.forget(t.columns[i].at(row))
	}
}

func (p *past) putIn(index uint32, then *savedEntity) (counts history.Counts) {
	w := p.world
	r := w.records.Make(index)
	was := r.serial
	switch *r = then.record; {
	case then.serial == 0:
		w.indices.Free(index)
		return counts
	case was == 0:
		w.indices.Put(index)
	}
	t, row := w.tables[then.table], int(then.row)
	t.entities[row] = Entity{then.serial, index, w.id}
	for i := range t.columns {
		if c := &t.columns[i]; c.size != 0 {
			p.components[c.typ.id].fill(index, c.at(row))
			counts.Add(copied(1, c.size))
		}
	}
	for _, f := range p.flagsOf(then) {
		t.storeFlag(f, row, true)
	}
	for i := 0; was != then.serial && i < len(t.marks); i++ {
		t.marks[i].mark(row)
	}
	return counts
}
