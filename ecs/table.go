package ecs

import (
	"math"
	"slices"
	"unsafe"
)

// table stores the entities of one archetype, one contiguous column per type.
type table struct {
	id       uint32
	entities []Entity // its capacity is that of every column
	columns  []column
	marks    []*marks // one for each change reader whose query matches
	flags    []rowSet // by flag, as far as any was ever set here
	flagged  int      // set bits in all of flags
	hooked   bool     // whether spawning or destroying here may run a hook
	edges    []*table // by type id: where adding or removing that type leads
	tableKey
}

type tableKey struct {
	mask mask
	// Entities spawned while rows must stay put wait in a nursery, which no
	// query matches. Level 0 is an ordinary table; each nested SpawnMany
	// callback needs a level of its own, so that its batch stays put too.
	nursery int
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

func (w *World) table(key tableKey) *table {
	if t := w.tableKeys[key]; t != nil {
		return t
	}
	t := &table{id: uint32(len(w.tables)), tableKey: key}
	for _, typ := range w.types {
		if key.mask.has(typ) {
			t.columns = append(t.columns, column{size: typ.size, typ: typ})
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.typ.columns = append(lengthened(c.typ.columns, int(t.id)), c)
	}
	w.tables = append(w.tables, t)
	w.tableKeys[key] = t
	w.noteHooks(t)
	for _, reader := range w.readers {
		reader.follow(t)
	}
	return t
}

// lengthened returns s padded with zero values to at least n elements.
func lengthened[T any](s []T, n int) []T {
	if missing := n - len(s); missing > 0 {
		return append(s, make([]T, missing)...)
	}
	return s
}

// grown returns s with n more elements, whose values are unspecified.
func grown[T any](s []T, n int) []T { return slices.Grow(s, n)[:len(s)+n] }

// neighbour returns the table that an entity of t goes to when typ is added, or removed if t has it.
func (w *World) neighbour(t *table, typ *Type) *table {
	if int(typ.id) < len(t.edges) && t.edges[typ.id] != nil {
		return t.edges[typ.id]
	}
	key := t.tableKey
	if key.mask.has(typ) {
		typ.removeFrom(&key.mask)
	} else {
		typ.addTo(&key.mask)
	}
	t.edges = lengthened(t.edges, int(typ.id)+1)
	t.edges[typ.id] = w.table(key)
	return t.edges[typ.id]
}

// reserve makes room for n more rows.
func (t *table) reserve(n int) {
	const firstCapacity, doublingLimit = 8, 1 << 15
	rows, capacity := len(t.entities), cap(t.entities)
	if rows+n <= capacity {
		return
	}
	if capacity < doublingLimit || t.nursery > 0 { // a large nursery's slack is not kept
		capacity *= 2
	} else {
		capacity += capacity / 4
	}
	capacity = max(capacity, rows+n, firstCapacity)
	t.entities = append(make([]Entity, 0, capacity), t.entities...)
	for i := range t.columns {
		c := &t.columns[i]
		c.data = c.typ.resized(c.data, rows, capacity)
	}
	for _, m := range t.marks {
		m.resize()
	}
}

func (t *table) push(e Entity) {
	if len(t.entities) == cap(t.entities) {
		t.reserve(1)
	}
	t.entities = append(t.entities, e)
}

// move takes an entity to another table. Components that it gains start at their defaults.
func (w *World) move(r *record, to *table) {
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
}

// vacate removes a row by moving the last one into it. Readers that still know the row learn that it is gone.
func (w *World) vacate(t *table, row int) {
	last := len(t.entities) - 1
	for _, m := range t.marks {
		m.vacate(row, last)
	}
	if t.flagged > 0 {
		t.vacateFlags(row, last)
	}
	for i := range t.columns {
		c := &t.columns[i]
		if row != last && c.size != 0 {
			c.typ.copyOne(c.at(row), c.at(last))
		}
		c.typ.forget(c.at(last))
	}
	if row != last {
		moved := t.entities[last]
		t.entities[row] = moved
		w.records[moved.index].row = uint32(row)
	}
	t.entities = t.entities[:last]
}
