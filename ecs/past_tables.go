package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/history"
)

// savedStack is what decides which table the next rows go to. The stack
// is kept under the id of its archetype's first table.
type savedStack struct {
	stack
	bulk int
}

func (s *stack) copyFrom(other *stack) {
	s.top, s.below, s.spare = other.top, append(s.below[:0], other.below...), append(s.spare[:0], other.spare...)
}

// markStack notes that t has been made, opened or retired.
func (w *World) markStack(t *table) {
	if w.past != nil {
		w.past.stacks.Mark(t.id)
		w.past.stacks.Mark(t.first)
	}
}

func (p *past) saveStack(id uint32, s *savedStack) {
	t := p.world.tables[id]
	if s.bulk = t.bulk; id == t.first {
		s.copyFrom(&t.stack)
	}
}

func (p *past) restoreStacks(back, tables int) history.Counts {
	w := p.world
	for _, id := range p.stacks.Rewind(back) {
		t, then := w.tables[id], p.stacks.Saved(id)
		if t.bulk = then.bulk; id == t.first {
			t.copyFrom(&then.stack)
		}
	}
	if tables < len(w.tables) {
		p.dropTables(tables)
	}
	return p.stacks.Restored()
}

// dropTables leaves no trace of all but the first so many, since queries and readers go through tables
// in the order in which they were made. The others are empty, and their archetypes have let go of them.
func (p *past) dropTables(kept int) {
	w := p.world
	for _, t := range w.tables[kept:] {
		if t.made = 0; t.id == t.first {
			delete(w.archetypes, t.archetypeKey)
		}
		t.dropStorage()
	}
	w.tables = truncated(w.tables, kept)
	w.tableEdits++
	for _, a := range w.archetypes {
		for i, next := range a.edges {
			if next != nil && next.top == nil {
				a.edges[i] = nil
			}
		}
	}
	for _, typ := range w.types {
		typ.columns, typ.data = truncated(typ.columns, kept), truncated(typ.data, kept)
	}
	for _, c := range w.readers {
		followed := len(c.tables)
		c.tables, c.byTable = slices.DeleteFunc(c.tables, func(m *marks) bool { return m.table.made == 0 }), truncated(c.byTable, kept)
		for slot := len(c.tables); slot < followed; slot++ {
			c.pending.remove(slot)
		}
	}
}

// truncated returns s with at most n elements.
func truncated[T any](s []T, n int) []T { return slices.Delete(s, min(n, len(s)), len(s)) }
