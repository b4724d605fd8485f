package ecs

import (
	"iter"
	"slices"
)

// Probe measures two kinds of waste for a profiler: rows that are marked but not
// changed, and components that come and go. It works between Start and Stop, on a
// sample whose size does not depend on the world's. Its methods are for serial code.
type Probe struct {
	world *World
	// ear stands in the columns' watchers as a muted reader, so that a write
	// tests nothing more while no probe is running.
	ear     Changes
	byTable []*marks
	byType  []*typeProbe
	phase   int // which row of each stride is sampled; it moves on so that patterns average out
}

// Writes estimates how many rows of one type were marked, and how many of those still hold the same value.
type Writes struct {
	Type              *Type
	Marked, Unchanged int
}

// Moves counts the times that a type was added to or removed from an existing entity.
type Moves struct {
	Type           *Type
	Added, Removed int
}

type typeProbe struct {
	moves  Moves
	sample writeSample
}

// NewProbe returns a probe that is not running. A world can run one at a time.
func NewProbe(w *World) *Probe {
	p := &Probe{world: w}
	p.ear = Changes{muted: true, probe: p}
	return p
}

// Running reports whether the probe is between Start and Stop. A nil probe is not.
func (p *Probe) Running() bool { return p != nil && p.world.probe == p }

// Start forgets what was measured and begins afresh.
func (p *Probe) Start() {
	w := p.world
	w.probe.Stop()
	w.probe = p
	p.phase++
	for _, t := range w.types[len(p.byType):] {
		p.byType = append(p.byType, &typeProbe{})
		p.byType[t.id].sample.prepare(t)
	}
	for id, measured := range p.byType {
		measured.moves = Moves{Type: w.types[id]}
		measured.sample.reset()
	}
	for _, t := range w.tables[len(p.byTable):] {
		p.byTable = append(p.byTable, &marks{reader: &p.ear, table: t})
	}
	for _, m := range p.byTable {
		for i := range m.table.columns {
			// A mark costs nothing where nobody reads it.
			if c := &m.table.columns[i]; len(c.watchers) > 0 && p.byType[c.typ.id].sample.fields != nil {
				c.watchers = append(c.watchers, m)
			}
		}
	}
}

// Stop ends the measuring, if the probe is running.
func (p *Probe) Stop() {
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

// TakeWrites yields the types that were marked since the last call. It leaves out
// those that no change reader watches, derived ones, and those with a pointer, slice
// or map, behind which a change could hide.
func (p *Probe) TakeWrites() iter.Seq[Writes] {
	return func(yield func(Writes) bool) {
		for _, measured := range p.byType {
			if writes := measured.sample.take(); writes.Marked > 0 && !yield(writes) {
				return
			}
		}
	}
}

// Moves yields the types that were added or removed since Start, but for derived ones.
func (p *Probe) Moves() iter.Seq[Moves] {
	return func(yield func(Moves) bool) {
		for _, measured := range p.byType {
			if m := measured.moves; m.Added+m.Removed > 0 && !m.Type.derived && !yield(m) {
				return
			}
		}
	}
}

// marked is told of rows that are about to be written.
func (p *Probe) marked(t *table, c *column, lo, hi int) {
	if p.world.overlooked == 0 { // the queue marks after it has written
		p.byType[c.typ.id].sample.offer(t, c, lo, hi, p.phase)
	}
}

// toggled is told of a component that was marked for being enabled or disabled, which is a change.
func (p *Probe) toggled(t *Type, e Entity) {
	if p != nil && int(t.id) < len(p.byType) {
		p.byType[t.id].sample.excuse(e)
	}
}

func (p *Probe) moved(from, to *table, rows int) {
	if from.nursery > 0 {
		return
	}
	for i := range to.columns {
		if t := to.columns[i].typ; !from.mask.has(t) && int(t.id) < len(p.byType) {
			p.byType[t.id].moves.Added += rows
		}
	}
	for i := range from.columns {
		if t := from.columns[i].typ; !to.mask.has(t) && int(t.id) < len(p.byType) {
			p.byType[t.id].moves.Removed += rows
		}
	}
}
