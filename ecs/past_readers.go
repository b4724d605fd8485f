package ecs

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
)

// backlog is what a reader had yet to report. That is all its state, since
// a row that is not dirty is known exactly if the query admits it.
type backlog struct {
	pending  bitset
	words    []dirtyWord
	removed  []Entity
	regained bool
}

type dirtyWord struct {
	slot, word     int32
	dirty, unknown uint64
}

// simulates reports whether c goes back with the world, rather than hearing of a restore.
func (c *Changes) simulates() bool {
	return c.rewinds || c.query.access != nil && !c.query.access.observer
}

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

func (c *Changes) save(depth int) history.Counts {
	if c.backlogs == nil {
		c.backlogs = new(history.NewRing[backlog](depth))
	}
	b := c.backlogs.Push()
	*b = backlog{append(b.pending[:0], c.pending...), b.words[:0], append(b.removed[:0], c.removed...), c.regained}
	for m, word := range c.dirtyWords {
		if dirty := m.dirty[word]; dirty != 0 {
			b.words = append(b.words, dirtyWord{int32(m.slot), int32(word), dirty, dirty &^ m.known[word]})
		}
	}
	return b.counts()
}

// restore follows that of the tables.
func (c *Changes) restore(back int) history.Counts {
	c.discard()
	if c.backlogs == nil || c.backlogs.Len() <= back { // it did not exist, so it starts afresh
		c.backlogs = nil
		for _, m := range c.tables {
			if clear(m.known); len(m.table.entities) > 0 {
				m.markRange(0, len(m.table.entities))
			}
		}
		return history.Counts{}
	}
	b := c.backlogs.Pop(back)
	copy(c.pending, b.pending)
	c.removed, c.regained = append(c.removed, b.removed...), b.regained
	for _, saved := range b.words {
		m := c.tables[saved.slot]
		m.dirty[saved.word] = saved.dirty
		m.known[saved.word] &^= saved.unknown
		m.summary.add(int(saved.word))
	}
	return b.counts()
}

// discard is a drain that reports nothing.
func (c *Changes) discard() {
	for m, word := range c.dirtyWords {
		m.known[word] |= m.admitted(word)
		m.dirty[word] = 0
		m.summary.remove(word)
	}
	clear(c.pending)
	c.removed, c.regained = c.removed[:0], false
}

func (b *backlog) counts() history.Counts {
	counts := copied(len(b.words), unsafe.Sizeof(dirtyWord{}))
	counts.Add(copied(len(b.removed), unsafe.Sizeof(Entity{})))
	return counts
}
