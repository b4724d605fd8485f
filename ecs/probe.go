package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// probe is a world's [plumbing.Probe]. It works on a sample whose size does not depend on the world's.
type probe struct {
	world *World
	// mutedReader stands in the columns' watchers as a muted reader, so that a write
	// tests nothing more while no probe is running.
	mutedReader Changes
	byTable     []*marks
	byType      []*typeProbe
	phase       int // which row of each stride is sampled; it moves on so that patterns average out
	// Rows are numbered through their archetype, so that a stride can be longer than a table.
	firstRow []int // by table
	rows     map[*archetype]int

	// The results, with room for every type, so that a new kind of waste allocates nothing.
	writes []plumbing.Writes
	moves  []plumbing.Moves
	reads  []string
}

type typeProbe struct {
	added, removed int
	sample         writeSample
}

func newProbe(w *World) *probe {
	p := &probe{world: w, rows: map[*archetype]int{}}
	p.mutedReader = Changes{muted: true, writeObserver: p}
	return p
}

func (p *probe) Running() bool { return p != nil && p.world.probe == p }

func (p *probe) Start() {
	w := p.world
	w.probe.Stop()
	w.probe = p
	p.phase++
	for _, t := range w.types[len(p.byType):] {
		p.byType = append(p.byType, &typeProbe{})
		p.byType[t.id].sample.prepare(t)
	}
	p.writes, p.moves = slices.Grow(p.writes[:0], len(p.byType)), slices.Grow(p.moves[:0], len(p.byType))
	p.reads = slices.Grow(p.reads[:0], len(p.byType))
	for _, reader := range w.readers {
		reader.yielded = false
	}
	for _, measured := range p.byType {
		measured.added, measured.removed = 0, 0
		measured.sample.reset()
	}
	p.byTable = slices.DeleteFunc(p.byTable, func(m *marks) bool { return m.table.made == 0 })
	for _, t := range w.tables[len(p.byTable):] {
		p.byTable = append(p.byTable, &marks{reader: &p.mutedReader, table: t})
	}
	p.firstRow = p.firstRow[:0]
	clear(p.rows)
	for _, m := range p.byTable {
		p.firstRow = append(p.firstRow, p.rows[m.table.archetype])
		p.rows[m.table.archetype] += len(m.table.entities)
		for i := range m.table.columns {
			// A mark costs nothing where nobody reads it.
			if c := &m.table.columns[i]; len(c.watchers) > 0 && p.byType[c.typ.id].sample.fields != nil {
				c.watchers = append(c.watchers, m)
			}
		}
	}
}

func (p *probe) Stop() {
	if !p.Running() {
		return
	}
	p.world.probe = nil
	for _, m := range p.byTable {
		for i := range m.table.columns {
			c := &m.table.columns[i]
			c.watchers = slices.DeleteFunc(c.watchers, func(other *marks) bool { return other == m })
		}
	}
}

func (p *probe) TakeWrites() []plumbing.Writes {
	p.writes = p.writes[:0]
	for id, measured := range p.byType {
		if marked, unchanged := measured.sample.take(); marked > 0 {
			t := p.world.types[id]
			p.writes = append(p.writes, plumbing.Writes{Type: t.reflected, Component: t.String(), Marked: marked, Unchanged: unchanged})
		}
	}
	return p.writes
}

func (p *probe) TakeReads(system plumbing.Access) []string {
	owner, _ := system.(*access)
	p.reads = p.reads[:0]
	for _, reader := range p.world.readers {
		if reader.query.access != owner || !reader.yielded {
			continue
		}
		reader.yielded = false
		for _, t := range p.world.types {
			if reader.watched.has(t) && !slices.Contains(p.reads, t.String()) {
				p.reads = append(p.reads, t.String())
			}
		}
	}
	return p.reads
}

func (p *probe) Moves() []plumbing.Moves {
	p.moves = p.moves[:0]
	for id, measured := range p.byType {
		if t := p.world.types[id]; measured.added+measured.removed > 0 && !t.derived {
			p.moves = append(p.moves, plumbing.Moves{Component: t.String(), Added: measured.added, Removed: measured.removed})
		}
	}
	return p.moves
}

// marked is told of rows that are about to be written.
func (p *probe) marked(t *table, c *column, lo, hi int) {
	if p.world.compared == allBits { // the queue marks after it has written
		p.byType[c.typ.id].sample.offer(t, c, lo, hi, p.firstRow[t.id]+p.phase)
	}
}

// toggled is told of a component that was marked for being enabled or disabled, which is a change.
func (p *probe) toggled(t *Type, e Entity) {
	if p != nil && int(t.id) < len(p.byType) {
		p.byType[t.id].sample.noteToggled(e)
	}
}

func (p *probe) moved(from, to *table, rows int) {
	if from.nursery > 0 {
		return
	}
	for i := range to.columns {
		if t := to.columns[i].typ; !from.mask.has(t) && int(t.id) < len(p.byType) {
			p.byType[t.id].added += rows
		}
	}
	for i := range from.columns {
		if t := from.columns[i].typ; !to.mask.has(t) && int(t.id) < len(p.byType) {
			p.byType[t.id].removed += rows
		}
	}
}
