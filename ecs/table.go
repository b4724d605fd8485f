package ecs

import (
	"math"
	"unsafe"

	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

// table stores some entities of an archetype, one contiguous column per type.
type table struct {
	*archetype
	id       uint32
	pointers bool     // some column holds one
	idle     bool     // it has been empty since Trim last came by
	entities []Entity // its capacity is that of every column
	columns  []column
	marks    []*marks // one for each change reader whose query matches, oldest first
	flags    []rowSet // by flag, as far as any was ever set here
	flagged  int      // set bits in all of flags
	made     int32    // the world's tableEdits once it was; 0 when a restore has dropped it
	bulk     int      // the most rows that a bulk table was given; 0 in an ordinary one
}

// noTable is the id of the stand-in table behind a batch of removed entities.
const noTable = math.MaxUint32

type column struct {
	data     unsafe.Pointer
	size     uintptr
	watchers []*marks
	typ      *Type
}

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.data, uintptr(row)*c.size) }

func (c *column) setData(table uint32, data unsafe.Pointer) { c.data, c.typ.data[table] = data, data }

func (w *World) newTable(a *archetype) *table {
	w.tableEdits++
	t := &table{archetype: a, id: uint32(len(w.tables)), made: w.tableEdits}
	for _, typ := range w.types {
		if typ.data = append(typ.data, nil); a.mask.has(typ) {
			t.columns, t.pointers = append(t.columns, column{size: typ.size, typ: typ}), t.pointers || typ.pointers
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.typ.columns = append(storage.Lengthened(c.typ.columns, int(t.id)), c)
	}
	w.tables = append(w.tables, t)
	for _, reader := range w.readers {
		reader.follow(t)
	}
	return t
}

// reserve makes room for n more rows.
func (t *table) reserve(n int) {
	const firstCapacity = 8
	rows := len(t.entities)
	if rows+n <= cap(t.entities) {
		return
	}
	capacity := max(2*cap(t.entities), rows+n, firstCapacity)
	switch {
	case t.nursery > 0:
	case t.bulk > 0:
		capacity = n
	case rows == 0 && len(t.below) > 0: // more of the same are likely to follow
		capacity = pageRows / n * n
	default:
		capacity = min(capacity, pageRows)
	}
	t.grow(capacity)
}

func (t *table) grow(capacity int) {
	if capacity > plumbing.SmallTable && len(t.columns) > 0 {
		t.columns[0].typ.world.meter.Events.Note(plumbing.TableGrown, 1, "")
	}
	t.entities = append(make([]Entity, 0, capacity), t.entities...)
	for i := range t.columns {
		c := &t.columns[i]
		c.setData(t.id, c.typ.resized(c.data, len(t.entities), capacity))
	}
	for _, m := range t.marks {
		m.resize()
	}
}

func (t *table) dropStorage() {
	t.entities, t.flags = nil, nil
	for i := range t.columns {
		t.columns[i].setData(t.id, nil)
	}
	for _, m := range t.marks {
		m.dirty, m.summary, m.known = nil, nil, nil
	}
}

func (t *table) push(e Entity) {
	if len(t.entities) == cap(t.entities) {
		t.reserve(1)
	}
	t.entities = append(t.entities, e)
}

// move takes an entity to another archetype. Components that it gains start at their defaults.
func (w *World) move(r *record, a *archetype) {
	to := w.tableFor(a, 1)
	from, row, newRow := w.tables[r.table], int(r.row), len(to.entities)
	if w.probe != nil {
		w.probe.moved(from, to, 1)
	}
	to.push(from.entities[row])
	for i := range to.columns {
		c := &to.columns[i]
		if c.size == 0 {
			continue
		}
		value := c.typ.initial
		if old := c.typ.columnIn(from.id); old != nil {
			value = old.at(row)
		}
		c.typ.copyOne(c.at(newRow), value)
	}
	if from.flagged > 0 {
		carryFlags(from, row, to, newRow)
	}
	if len(from.marks)+len(to.marks) > 0 {
		carryMarks(from, row, to, newRow)
	}
	w.vacate(from, row)
	r.table, r.row = to.id, uint32(newRow)
	if from.bulk > 0 && from.archetype != a {
		w.drain(from)
	}
}

// vacate removes a row by moving the last one into it. Readers that still know the row learn that it is gone.
func (w *World) vacate(t *table, row int) {
	end := t.top
	if t.bulk > 0 {
		end = t
	}
	last := len(end.entities) - 1
	if w.changed != nil {
		w.changed.Mark(t.entities[row].index)
		w.changed.Mark(end.entities[last].index)
	}
	for i, m := range t.marks {
		m.vacate(row, end.marks[i], last)
	}
	if t.flagged+end.flagged > 0 {
		t.vacateFlags(row, end, last)
	}
	if row != last || t != end {
		columns, sources := t.columns, end.columns[:len(t.columns)]
		for i := range columns {
			if c := &columns[i]; c.size != 0 {
				c.typ.copyOne(c.at(row), sources[i].at(last))
			}
		}
		moved := end.entities[last]
		t.entities[row] = moved
		r := w.records.At(moved.index)
		r.table, r.row = t.id, uint32(row)
	}
	for i := 0; t.pointers && i < len(end.columns); i++ {
		end.columns[i].typ.forget(end.columns[i].at(last))
	}
	if end.entities = end.entities[:last]; last == 0 {
		w.retire(end)
	}
}
