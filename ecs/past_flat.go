package ecs

import (
	"math/bits"
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// savedPageLen divides storage.PageLen, and is a multiple of a bitset's word.
const savedPageLen = 256

// flatLog is the log of a type that assignment copies whole. It works as a [history.Log]
// does, but on runs of adjacent indices, and for a type that is known only at run time.
type flatLog struct {
	typ      *Type
	changes  *Changes
	pages    []unsafe.Pointer // the components as of the newest state
	replaced history.Ring[replacedValues]
	saves    int

	stale      bitset // during a rewind, the indices whose components may differ
	staleWords []int
}

// replacedValues is what one save overwrote in the pages.
type replacedValues struct {
	runs   []indexRun
	values staging
}

// indexRun lies in one page.
type indexRun struct{ first, len uint32 }

func (l *flatLog) reader() *Changes { return l.changes }

func (l *flatLog) saved(index uint32) unsafe.Pointer {
	at := int(index / savedPageLen)
	if l.pages = storage.Lengthened(l.pages, at+1); l.pages[at] == nil {
		l.pages[at] = l.typ.resized(nil, 0, savedPageLen)
	}
	return l.typ.at(l.pages[at], int(index%savedPageLen))
}

// drain yields the changes as runs, with their present values unless they were removed.
func (l *flatLog) drain(yield func(indexRun, unsafe.Pointer)) {
	for _, batch := range l.changes.Drain() {
		c := l.typ.columnIn(batch.table.id)
		for row := batch.lo; row < batch.hi; {
			first, values := batch.table.entities[row].index, unsafe.Pointer(nil)
			n := adjacent(batch.table.entities[row:batch.hi], int(savedPageLen-first%savedPageLen))
			if c != nil {
				values = c.at(row)
			}
			row += n
			yield(indexRun{first, uint32(n)}, values)
		}
	}
	l.changes.yielded = false // it is no reader that a profile should list
}

func (l *flatLog) save() history.Counts {
	old := l.replaced.Push()
	if old.values.capacity > keptRows && old.values.len < old.values.capacity/4 {
		*old = replacedValues{}
	}
	old.runs, old.values.len = old.runs[:0], 0
	rows, undoable := 0, l.replaced.Len() > 1
	l.drain(func(run indexRun, values unsafe.Pointer) {
		saved, n := l.saved(run.first), int(run.len)
		if rows += n; undoable {
			old.runs = append(old.runs, run)
			l.typ.copyMany(old.values.extend(l.typ, n), saved, n)
		}
		if values == nil {
			l.typ.forgetMany(saved, n)
		} else {
			l.typ.copyMany(saved, values, n)
		}
	})
	l.trim()
	return copied(rows, l.typ.size)
}

// trim follows the world's in giving back the pages that no entity has been in for long.
func (l *flatLog) trim() {
	l.saves++
	for at := l.saves % storage.Patience; at < len(l.pages); at += storage.Patience {
		if l.typ.world.records.At(uint32(at*savedPageLen)) == nil {
			l.pages[at] = nil
		}
	}
}

func (l *flatLog) rewind(back int) (counts history.Counts) {
	l.drain(func(run indexRun, _ unsafe.Pointer) { l.markStale(run) })
	for range back {
		old := l.replaced.At(0)
		for i, end := len(old.runs)-1, old.values.len; i >= 0; i-- {
			run := old.runs[i]
			end -= int(run.len)
			l.typ.copyMany(l.saved(run.first), l.typ.at(old.values.data, end), int(run.len))
			l.markStale(run)
		}
		l.replaced.Pop(1)
	}
	for _, word := range l.staleWords {
		for l.stale[word] != 0 {
			start := bits.TrailingZeros64(l.stale[word])
			first, n := word<<6+start, 1
			if c, r := l.typ.ofIndex(uint32(first)); c != nil {
				n = adjacent(l.typ.world.tables[r.table].entities[r.row:], ones(l.stale[word], start))
				counts.Copied += l.writeBack(c, int(r.row), n, l.saved(uint32(first)))
			}
			l.stale[word] &^= span(word, first, first+n)
			counts.Visited += n
		}
	}
	l.staleWords, counts.Bytes = l.staleWords[:0], counts.Copied*int(l.typ.size)
	return counts
}

func (l *flatLog) markStale(run indexRun) {
	lo, hi := int(run.first), int(run.first+run.len)
	l.stale = l.stale.sized(hi)
	for word := lo >> 6; word<<6 < hi; word++ {
		if l.stale[word] == 0 {
			l.staleWords = append(l.staleWords, word)
		}
		l.stale[word] |= span(word, lo, hi)
	}
}

// writeBack writes and marks those of n rows that differ from the values, and returns how many did.
// All derived ones count, since their marks also stand for what they were derived from.
func (l *flatLog) writeBack(c *column, first, n int, values unsafe.Pointer) (written int) {
	bytesAt := func(p unsafe.Pointer) string { return unsafe.String((*byte)(p), c.size) }
	for hi := 0; hi < n; hi++ {
		lo := hi
		for hi < n && (l.typ.derived || bytesAt(c.at(first+hi)) != bytesAt(l.typ.at(values, hi))) {
			hi++
		}
		if hi > lo {
			c.touchRange(first+lo, first+hi)
			l.typ.copyMany(c.at(first+lo), l.typ.at(values, lo), hi-lo)
			written += hi - lo
		}
	}
	return written
}

func (l *flatLog) fill(index uint32, to unsafe.Pointer) { l.typ.copyOne(to, l.saved(index)) }
