package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// past is a world's history. Everything about an entity is logged by its index, so a row that
// merely moves copies no component. A restore has three stages: it edits the surviving entities
// where they stand, as a game would, so that mirrors hear of just that; it puts entities back in
// their rows, with their marks; and it gives the simulation's readers the marks that they had.
type past struct {
	world  *World
	depth  int
	states int
	newest int // the number of that state, from 1

	totals     history.Ring[totals]
	components []componentLog // by type id; nil for a type without data
	stacks     *history.Log[savedStack]
	resources  resourceLog
	queued     history.Ring[[]queuedCommands]
	owners     history.Owners

	rows  rowMover
	words touchedWords
}

type totals struct {
	spawned       uint64
	alive, tables int
}

func newPast(w *World, depth int) *past {
	p := &past{
		world: w, depth: depth, totals: history.NewRing[totals](depth), stacks: history.NewLog[savedStack](depth),
		resources: newResourceLog(w, depth), queued: history.NewRing[[]queuedCommands](depth),
		owners: history.Owners{history.List(depth, &w.events.order)}, words: newTouchedWords(w),
	}
	w.past, w.changed = p, history.NewLog[savedEntity](depth)
	w.subscriptions.Start(depth)
	for _, t := range w.tables {
		w.markEntities(t.entities)
		w.markStack(t)
	}
	for _, start := range w.owners {
		p.join(start(depth))
	}
	return p
}

// join adds an owner, whose present state stands for all that were saved before.
func (p *past) join(owner history.Owner) {
	for range p.states {
		owner.Save()
	}
	p.owners = append(p.owners, owner)
}

func (p *past) Save() (counts history.Counts) {
	w := p.world
	p.checkSettled()
	for _, t := range w.types[len(p.components):] {
		p.components = append(p.components, newComponentLog(t, p.depth, p.states))
	}
	p.states, p.newest, w.begun = min(p.states+1, p.depth), p.newest+1, true
	*p.totals.Push() = totals{w.spawned, w.alive, len(w.tables)}
	w.subscriptions.Save()
	p.words.addRows(w, w.changed.Rewind(0))
	p.words.tell()
	counts.Add(w.changed.Save(p.saveEntity))
	counts.Add(p.stacks.Save(p.saveStack))
	for _, log := range p.components {
		if log != nil {
			counts.Add(log.save())
		}
	}
	for _, reader := range w.readers {
		if reader.simulates() {
			counts.Add(reader.save(p.depth))
		}
	}
	counts.Add(p.resources.save())
	counts.Add(p.saveQueues())
	counts.Add(p.owners.Save())
	return counts
}

func (p *past) Restore(back int) (counts history.Counts) {
	w := p.world
	p.checkSettled()
	p.states, p.newest = p.states-back, p.newest-back
	if w.subscriptions.Restore(back) {
		w.noteAllHooks()
	}
	w.Defer(func() { counts = p.restoreTables(back) }) // after which late writes watch no earlier slice
	for _, reader := range w.readers {
		if reader.simulates() {
			counts.Add(reader.restore(back))
		}
	}
	counts.Add(p.resources.restore(back))
	counts.Add(p.restoreQueues(back))
	w.events.round++ // to late writes, this is the end of a phase
	counts.Add(p.owners.Restore(back))
	return counts
}

func (p *past) restoreTables(back int) (counts history.Counts) {
	w, then := p.world, p.totals.Pop(back)
	changed := w.changed.Rewind(back)
	p.words.addRows(w, changed)
	for _, log := range p.components {
		if log != nil {
			counts.Add(log.rewind(back))
		}
	}
	for _, index := range changed {
		p.restoreMetadata(index)
	}
	counts.Add(p.restoreRows(changed))
	counts.Add(w.changed.Restored())
	p.words.tell()
	counts.Add(p.restoreStacks(back, then.tables))
	for _, log := range p.components {
		if log != nil {
			log.reader().discard() // of the restore's own writes
		}
	}
	w.spawned, w.alive = then.spawned, then.alive
	return counts
}

func (p *past) edited() bool {
	marked := func(log componentLog) bool { return log != nil && log.reader().Pending() }
	return len(p.world.changed.Rewind(0)) > 0 || p.world.subscriptions.Edited() || slices.ContainsFunc(p.components, marked)
}

func (p *past) checkSettled() {
	if p.world.deferring() {
		panic("ecs: a state was saved or restored inside a loop, a hook or Defer; run frames from the main loop")
	}
}

func (p *past) Close() {
	w := p.world
	p.owners.Close()
	p.words.written.Close()
	for _, log := range p.components {
		if log != nil {
			log.reader().Close()
		}
	}
	for _, reader := range w.readers {
		reader.log = nil
	}
	for _, c := range w.events.channels {
		c.dropPast()
	}
	w.past, w.changed, w.subscriptions = nil, nil, plumbing.Journal{}
}

func copied(records int, size uintptr) history.Counts {
	return history.Counts{Visited: records, Copied: records, Bytes: records * int(size)}
}
