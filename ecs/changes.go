package ecs

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tandem2d/tandem/internal/storage"
)

// Change says what happened to a batch of entities since a reader's last drain.
type Change uint8

const (
	// Removed entities no longer match the query: they were destroyed or
	// deactivated, or lost what it asks for. The batch has no columns.
	Removed Change = iota + 1
	// Added entities match the query and did not before.
	Added
	// Changed entities still match, and a watched component was written,
	// enabled, disabled, added or removed.
	Changed
)

// String returns "removed", "added" or "changed".
func (c Change) String() string {
	if c < Removed || c > Changed {
		return fmt.Sprintf("Change(%d)", c)
	}
	return [...]string{"removed", "added", "changed"}[c-Removed]
}

// Changes reads what has changed in a query. It reports the difference between
// its last drain and now, however long ago that was: each entity at most once,
// and nothing about one that came and went in between. One that left and came
// back counts as changed. Draining costs time in proportion to what it reports.
//
// When a frame goes back to an earlier state, a reader whose query was made in a system's
// set-up goes back with it. Any other is a mirror's, and hears of what that has changed.
//
// Readers are independent of one another, and each adds a little to the cost of
// writing what it watches, so Close one that is no longer needed.
//
// After a restore, a system's reader that did not exist in that state starts afresh. To a mirror's
// reader, a handle that is issued again before it drains counts as changed.
type Changes struct {
	query         *Query
	watched       mask
	tables        []*marks
	byTable       []*marks // by table id
	pending       bitset   // of tables that may have dirty rows
	variants      map[mask]int
	removed       []Entity
	reported      table // lends the last removals to a Batch
	removals      storage.Gauge
	muted         bool
	rewinds       bool          // see simulates
	log           *readerLog    // of a reader that simulates, since it was first saved
	writeObserver writeObserver // set if the reader is muted for good, and only stands in for one
	draining      bool
	yielded       bool           // some rows, since a probe last looked
	hasGaps       bool           // some of removed are zero, as cancelRemoval left them
	leftInDrain   map[Entity]int // live entities that left during this drain, and their places in removed
}

// Watchable is a component handle that a change reader can watch: a [Reader], [Writer] or [Store].
type Watchable interface{ componentType() *Type }

// Changes returns a new reader that watches the given components, or if none
// are given all those that the query reads or writes. Its first drain reports
// every match as added. The query cannot be narrowed afterwards.
func (q *Query) Changes(watch ...Watchable) *Changes {
	if len(watch) == 0 {
		return q.newReader(q.columns)
	}
	var watched mask
	for _, handle := range watch {
		t := handle.componentType()
		watched.add(t)
		q.access.use(usage{typ: t.reflected}, false)
	}
	return q.newReader(watched)
}

// Membership returns a new reader that watches no component, and so adds nothing
// to the cost of writing. It reports entities as changed only when they left the
// query and came back.
func (q *Query) Membership() *Changes { return q.newReader(mask{}) }

func (q *Query) newReader(watched mask) *Changes {
	w := q.world
	c := &Changes{query: q, watched: watched, variants: map[mask]int{}, reported: table{id: noTable}}
	q.frozen = true
	q.access.own(c.Close)
	w.readers = append(w.readers, c)
	for _, t := range w.tables {
		c.follow(t)
	}
	return c
}

func (c *Changes) follow(t *table) {
	if !c.query.matches(t) {
		return
	}
	watched := c.watched.and(&t.mask)
	if _, seen := c.variants[watched]; !seen {
		c.variants[watched] = len(c.variants)
	}
	m := &marks{reader: c, table: t, slot: len(c.tables), variant: c.variants[watched]}
	m.resize()
	c.tables = append(c.tables, m)
	c.byTable = append(storage.Lengthened(c.byTable, int(t.id)), m)
	c.pending = c.pending.sized(len(c.tables))
	t.marks = append(t.marks, m)
	for i := range t.columns {
		if column := &t.columns[i]; watched.has(column.typ) {
			column.watchers = append(column.watchers, m)
		}
	}
	if len(t.entities) > 0 {
		m.markRange(0, len(t.entities))
	}
}

func (c *Changes) marksOf(table uint32) *marks {
	if int(table) < len(c.byTable) {
		return c.byTable[table]
	}
	return nil
}

// Drain yields what changed, removals first, so that an index freed by one
// entity is never claimed by another too early. Batches come in storage order.
// Those not reached before a break stay for the next drain. As in
// [Query.Batches], structural changes wait until the loop ends.
func (c *Changes) Drain() iter.Seq2[Change, Batch] {
	return func(yield func(Change, Batch) bool) { c.drain(yield) }
}

func (c *Changes) drain(yield func(Change, Batch) bool) {
	if !c.Pending() {
		return
	}
	if c.log != nil {
		c.log.beginDrain(c)
	}
	w := c.query.world
	w.beginDefer()
	nested := c.draining
	c.draining = true
	defer func() {
		c.draining = nested
		clear(c.leftInDrain)
		w.endDefer()
	}()
	if removed := c.takeRemoved(); removed.Len() > 0 && !yield(Removed, removed) {
		return
	}
	for slot := c.pending.next(0); slot >= 0; slot = c.pending.next(slot + 1) {
		m := c.tables[slot]
		for lo, hi, added := m.takeRun(0); lo < hi; lo, hi, added = m.takeRun(hi) {
			change := Changed
			if added {
				change = Added
			}
			c.query.access.visit(hi - lo)
			c.yielded = true
			if !yield(change, Batch{m.table, lo, hi}) || c.tables == nil {
				return
			}
		}
		if m.summary.next(0) < 0 {
			c.pending.remove(slot)
		}
	}
}

func (c *Changes) takeRemoved() Batch {
	if c.hasGaps || c.pending.next(0) >= 0 { // one that came back is dirty
		c.reconcile()
	}
	clear(c.leftInDrain)
	gone := c.removed
	c.removals.Note(len(gone))
	c.removed, c.reported.entities = c.reported.entities[:0], gone
	return Batch{&c.reported, 0, len(gone)}
}

// reconcile turns the entities that left the query and came back from removed into changed.
func (c *Changes) reconcile() {
	gone := c.removed[:0]
	for _, e := range c.removed {
		if r := c.query.world.live(e); r != nil {
			if m := c.marksOf(r.table); m != nil && c.query.admits(m.table, int(r.row)) {
				m.known.add(int(r.row))
				continue
			}
		}
		if !e.IsZero() {
			gone = append(gone, e)
		}
	}
	c.removed, c.hasGaps = gone, false
}

func (c *Changes) addRemoval(e Entity) {
	if c.draining {
		c.noteLeftInDrain(e)
	}
	c.removed = append(c.removed, e)
}

func (c *Changes) noteLeftInDrain(e Entity) {
	if c.query.world.Alive(e) {
		if c.leftInDrain == nil {
			c.leftInDrain = map[Entity]int{}
		}
		c.leftInDrain[e] = len(c.removed)
	}
}

// cancelRemoval takes back the removal of an entity that left during this drain, and
// reports whether there was one. The drain may reach it before the next reconcile.
func (c *Changes) cancelRemoval(e Entity) bool {
	at, left := c.leftInDrain[e]
	if left {
		c.removed[at], c.hasGaps = Entity{}, true
		delete(c.leftInDrain, e)
	}
	return left
}

// dirtyWords yields the words of the marks that may hold a dirty row.
func (c *Changes) dirtyWords(yield func(*marks, int) bool) {
	for slot := c.pending.next(0); slot >= 0; slot = c.pending.next(slot + 1) {
		m := c.tables[slot]
		for word := m.summary.next(0); word >= 0; word = m.summary.next(word + 1) {
			if !yield(m, word) {
				return
			}
		}
	}
}

// discard is a drain that reports nothing.
func (c *Changes) discard() {
	for m, word := range c.dirtyWords {
		m.known[word] |= m.admitted(word)
		m.dirty[word] = 0
		m.summary.remove(word)
	}
	clear(c.pending)
	c.removed, c.hasGaps = c.removed[:0], false
}

// Pending reports whether a drain may have something to report. False is certain.
func (c *Changes) Pending() bool { return len(c.removed) > 0 || c.pending.next(0) >= 0 }

// Mute runs f with this reader deaf to writes; other readers hear them as usual.
// A mirror writes its results back inside Mute, so that they do not echo.
// Entities that enter or leave the query meanwhile are still reported.
func (c *Changes) Mute(f func()) {
	was := c.muted
	c.muted = true
	defer func() { c.muted = was }()
	f()
}

// Close stops the reader and frees what it holds. It reports nothing afterwards.
func (c *Changes) Close() {
	w := c.query.world
	w.readers = slices.DeleteFunc(w.readers, func(other *Changes) bool { return other == c })
	mine := func(m *marks) bool { return m.reader == c }
	for _, m := range c.tables {
		m.table.marks = slices.DeleteFunc(m.table.marks, mine)
		for i := range m.table.columns {
			column := &m.table.columns[i]
			column.watchers = slices.DeleteFunc(column.watchers, mine)
		}
	}
	c.tables, c.byTable, c.pending, c.removed, c.log = nil, nil, nil, nil, nil
}
