package ecs

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/storage"
)

// readerLog keeps the past of a change reader, by the word of its bitsets, so that what
// it has long had waiting costs nothing. A word changes only in a drain, or when one of
// its rows is written or changes hands.
type readerLog struct {
	words   [][]markWord // by slot, as of the newest state
	removed []Entity     // likewise
	states  history.Ring[readerState]

	touched []wordPlace // since then
	drained bool
}

type markWord struct{ dirty, known uint64 }

type wordPlace struct{ slot, word int32 }

type readerState struct {
	pending bitset
	hasGaps bool

	// What the save overwrote.
	words   []replacedWord
	kept    int // of the log's removed
	removed []Entity
}

type replacedWord struct {
	wordPlace
	was markWord
}

// simulates reports whether c goes back with the world, rather than hearing of a restore.
func (c *Changes) simulates() bool {
	return c.rewinds || c.query.access != nil && !c.query.access.observer
}

func (l *readerLog) touch(m *marks, word int) {
	l.touched = append(l.touched, wordPlace{int32(m.slot), int32(word)})
}

func (l *readerLog) beginDrain(c *Changes) {
	l.drained = true
	for m, word := range c.dirtyWords {
		l.touch(m, word)
	}
}

func (l *readerLog) saved(at wordPlace) *markWord {
	l.words = storage.Lengthened(l.words, int(at.slot)+1)
	l.words[at.slot] = storage.Lengthened(l.words[at.slot], int(at.word)+1)
	return &l.words[at.slot][at.word]
}

// kept returns how many removals are as they were in the newest state. Only a drain does more than append.
func (l *readerLog) kept() int {
	if l.drained {
		return 0
	}
	return len(l.removed)
}

func (l *readerLog) finish(words, removals int) history.Counts {
	counts := copied(words, unsafe.Sizeof(markWord{}))
	counts.Visited = len(l.touched)
	counts.Add(copied(removals, unsafe.Sizeof(Entity{})))
	l.touched, l.drained = l.touched[:0], false
	return counts
}

func (c *Changes) save(depth int) history.Counts {
	if c.log == nil {
		c.log = &readerLog{states: history.NewRing[readerState](depth)}
		for _, m := range c.tables {
			for word := range m.dirty {
				c.log.touch(m, word)
			}
		}
	}
	l, s, kept := c.log, c.log.states.Push(), c.log.kept()
	*s = readerState{append(s.pending[:0], c.pending...), c.hasGaps, s.words[:0], kept, append(s.removed[:0], l.removed[kept:]...)}
	l.removed = append(l.removed[:kept], c.removed[kept:]...)
	for _, at := range l.touched {
		var now markWord
		if m := c.tables[at.slot]; int(at.word) < len(m.dirty) { // or Trim has freed it
			now = markWord{m.dirty[at.word], m.known[at.word]}
		}
		if saved := l.saved(at); *saved != now {
			s.words, *saved = append(s.words, replacedWord{at, *saved}), now
		}
	}
	return l.finish(len(s.words), len(l.removed)-kept)
}

// restore follows that of the tables.
func (c *Changes) restore(back int) history.Counts {
	l := c.log
	if l == nil || l.states.Len() <= back {
		c.restart()
		return history.Counts{}
	}
	kept := l.kept()
	for range back {
		s := l.states.At(0)
		for _, old := range s.words {
			*l.saved(old.wordPlace), l.touched = old.was, append(l.touched, old.wordPlace)
		}
		l.removed, kept = append(l.removed[:s.kept], s.removed...), min(kept, s.kept)
		l.states.Pop(1)
	}
	for _, at := range l.touched {
		if int(at.slot) < len(c.tables) && int(at.word) < len(c.tables[at.slot].dirty) {
			m, saved := c.tables[at.slot], l.saved(at)
			if m.dirty[at.word], m.known[at.word] = saved.dirty, saved.known; saved.dirty != 0 {
				m.summary.add(int(at.word))
			}
		}
	}
	s := l.states.At(0)
	clear(c.pending[copy(c.pending, s.pending):])
	c.removed, c.hasGaps = append(c.removed[:kept], l.removed[kept:]...), s.hasGaps
	return l.finish(len(l.touched), len(l.removed)-kept)
}

// restart makes a reader as new.
func (c *Changes) restart() {
	c.discard()
	c.log = nil
	for _, m := range c.tables {
		if clear(m.known); len(m.table.entities) > 0 {
			m.markRange(0, len(m.table.entities))
		}
	}
}

// touchedWords tells the readers' logs, once each, of the words whose rows were written or changed hands.
type touchedWords struct {
	written *Changes // watches every type
	seen    []bitset // by table id
	all     []tableWord
}

type tableWord struct {
	table *table
	word  int
}

func newTouchedWords(w *World) touchedWords {
	q, all := NewQuery(w), mask{}
	q.IncludeInactive()
	for i := range all {
		all[i] = allBits
	}
	return touchedWords{written: q.newReader(all)}
}

func (s *touchedWords) add(t *table, word int) {
	s.seen = storage.Lengthened(s.seen, int(t.id)+1)
	if s.seen[t.id] = s.seen[t.id].sized(word + 1); !s.seen[t.id].has(word) {
		s.seen[t.id].add(word)
		s.all = append(s.all, tableWord{t, word})
	}
}

// addRows takes the rows that some entities have now, and had in the newest state.
func (s *touchedWords) addRows(w *World, indices []uint32) {
	for _, index := range indices {
		for _, r := range [...]record{w.records.Get(index), w.changed.Saved(index).record} {
			if r.serial != 0 {
				s.add(w.tables[r.table], int(r.row>>6))
			}
		}
	}
}

func (s *touchedWords) tell() {
	for m, word := range s.written.dirtyWords {
		s.add(m.table, word)
	}
	s.written.discard()
	for _, at := range s.all {
		s.seen[at.table.id].remove(at.word)
		for _, m := range at.table.marks {
			if m.reader.log != nil {
				m.reader.log.touch(m, at.word)
			}
		}
	}
	s.all = truncated(s.all, 0)
}
