package ecs

import (
	"math/bits"
	"sync/atomic"
)

// marks is what one change reader has yet to hear about one table.
//
// Finding a dirty row descends three bitsets (the reader's tables, summary,
// dirty), so the cost follows the changes rather than the rows. Comparing dirty
// with known tells an addition from a change, and known alone says whether a
// row that leaves needs reporting; that is what keeps memory bounded.
type marks struct {
	dirty   bitset // by row
	summary bitset // by word of dirty; set for every word that is not zero
	known   bitset // by row: the reader believes that the entity matches its query
	reader  *Changes
	table   *table
	slot    int // in reader.tables
	variant int // equal for tables that have the same watched types
}

func (m *marks) resize() {
	rows := cap(m.table.entities)
	m.dirty, m.known = m.dirty.sized(rows), m.known.sized(rows)
	m.summary = m.summary.sized(len(m.dirty))
}

func (m *marks) mark(row int) {
	m.dirty.add(row)
	m.summary.add(row >> 6)
	m.reader.pending.add(m.slot)
}

func (m *marks) markRange(lo, hi int) {
	if hi-lo == 1 {
		m.mark(lo)
		return
	}
	m.dirty.addRange(lo, hi)
	m.summary.addRange(lo>>6, (hi-1)>>6+1)
	m.reader.pending.add(m.slot)
}

// markShared is markRange for when other goroutines may be marking too.
func (m *marks) markShared(lo, hi int) {
	addShared(m.dirty, lo, hi)
	addShared(m.summary, lo>>6, (hi-1)>>6+1)
	addShared(m.reader.pending, m.slot, m.slot+1)
}

func addShared(b bitset, lo, hi int) {
	for word := lo >> 6; word<<6 < hi; word++ {
		// Looking first keeps the cache line shared when the bits are already set.
		if wanted := span(word, lo, hi); atomic.LoadUint64(&b[word])&wanted != wanted {
			atomic.OrUint64(&b[word], wanted)
		}
	}
}

// touch records a write to one row.
func (c *column) touch(row int) {
	for _, m := range c.watchers {
		switch {
		case m.reader.muted:
			m.notifyObserver(c, row, row+1)
		case c.typ.world.shared:
			m.markShared(row, row+1)
		default:
			m.mark(row)
		}
	}
}

// touchRange records a write to rows lo to hi-1.
func (c *column) touchRange(lo, hi int) {
	if lo == hi {
		return
	}
	for _, m := range c.watchers {
		switch {
		case m.reader.muted:
			m.notifyObserver(c, lo, hi)
		case c.typ.world.shared:
			m.markShared(lo, hi)
		default:
			m.markRange(lo, hi)
		}
	}
}

// writeObserver is told of rows as write access to them is handed out.
type writeObserver interface {
	marked(t *table, c *column, lo, hi int)
}

// notifyObserver passes on a write that a muted reader ignores, if it stands in for a writeObserver.
func (m *marks) notifyObserver(c *column, lo, hi int) {
	if o := m.reader.writeObserver; o != nil {
		o.marked(m.table, c, lo, hi)
	}
}

// refilter follows a change of flags that may take a row into or out of the reader's query.
func (m *marks) refilter(row int) {
	switch {
	case !m.reader.query.admits(m.table, row):
		m.leave(row)
	case !m.known.has(row):
		m.mark(row)
		if m.reader.cancelRemoval(m.table.entities[row]) {
			m.known.add(row)
		}
	}
}

func (m *marks) leave(row int) {
	if m.known.take(row) {
		m.reader.addRemoval(m.table.entities[row])
	}
}

// vacate mirrors the move of the last row of end's table into row.
func (m *marks) vacate(row int, end *marks, last int) {
	if m.known.take(row) {
		m.reader.addRemoval(m.table.entities[row])
	}
	m.dirty.remove(row)
	if end.known.take(last) {
		m.known.add(row)
	}
	if end.dirty.take(last) {
		m.mark(row)
	}
}

// carryMarks hands a moving entity's marks over, for the readers that follow both tables.
func carryMarks(from *table, row int, to *table, newRow int) {
	for _, next := range to.marks {
		old := next.reader.marksOf(from.id)
		if old == nil || old.dirty.has(row) || old.variant != next.variant {
			next.mark(newRow)
		}
		if old != nil && old.known.take(row) {
			next.known.add(newRow)
		}
	}
}

// takeRun consumes the first run of dirty rows at or after from that are all
// new to the reader or all known to it. There is none if lo == hi.
func (m *marks) takeRun(from int) (lo, hi int, added bool) {
	for word := m.summary.next(from >> 6); word >= 0; word = m.summary.next(word + 1) {
		dirty := m.admitted(word)
		if dirty == 0 {
			m.summary.remove(word)
			continue
		}
		if dirty &= allBits << max(from-word<<6, 0); dirty != 0 {
			lo = word<<6 + bits.TrailingZeros64(dirty)
			added = !m.known.has(lo)
			return lo, m.consume(lo, added), added
		}
	}
	return 0, 0, false
}

// admitted drops from one word of dirty the rows that the query filters out, and returns the rest.
func (m *marks) admitted(word int) uint64 {
	if q := m.reader.query; q.filters(m.table) {
		m.dirty[word] &= q.admittedWord(m.table, word)
	}
	return m.dirty[word]
}

// consume clears the run that starts at lo, makes it known, and returns its end.
func (m *marks) consume(lo int, added bool) (hi int) {
	var unknown uint64
	if added {
		unknown = allBits
	}
	for hi = lo; hi>>6 < len(m.dirty); {
		word, start := hi>>6, hi&63
		n := ones(m.admitted(word)&(m.known[word]^unknown), start)
		run := (uint64(1)<<n - 1) << start
		m.known[word] |= run
		if m.dirty[word] &^= run; m.dirty[word] == 0 {
			m.summary.remove(word)
		}
		if hi += n; start+n < 64 {
			break
		}
		if !added && !m.reader.query.filters(m.table) {
			hi += m.consumeWholeWords(word+1) << 6
		}
	}
	return hi
}

// consumeWholeWords is the fast path behind a bulk write. It returns how many words it cleared.
func (m *marks) consumeWholeWords(first int) int {
	dirty := m.dirty[first:]
	known := m.known[first:][:len(dirty)]
	n := 0
	for n < len(dirty) && dirty[n]&known[n] == allBits {
		n++
	}
	clear(dirty[:n])
	m.summary.removeRange(first, first+n)
	return n
}
