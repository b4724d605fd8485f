package ecs

import "github.com/tandem2d/tandem/internal/storage"

// Trim gives back memory that has gone unused for a few hundred calls. Call it once a
// frame; a sync.Frame does. It moves no component, and does nothing inside a loop.
func (w *World) Trim() {
	if w.deferring() {
		return
	}
	w.turn = (w.turn + 1) % storage.Patience
	for id := w.turn; id < len(w.tables); id += storage.Patience {
		w.tables[id].trim()
	}
	for _, reader := range w.readers {
		reader.trim()
	}
	for _, trim := range w.trims {
		trim()
	}
	w.records.Trim()
	w.hierarchy.links.Trim()
	w.hierarchy.journal.latest.Trim()
	if w.listed.Note(len(w.tags.ofEntity) + len(w.events.ofEntity)); w.listed.Ebbed() {
		storage.ShedMap(&w.tags.ofEntity)
		storage.ShedMap(&w.events.ofEntity)
		for tag, members := range w.tags.members {
			storage.ShedMap(&members)
			w.tags.members[tag] = members
		}
	}
}

// trim frees a table that has stayed empty since the last call, unless it is small.
func (t *table) trim() {
	if len(t.entities) == 0 && t.idle && cap(t.entities) > pageRows/8 {
		t.dropStorage()
	}
	t.idle = true
}

func (c *Changes) trim() {
	if c.removals.Ebbed() {
		c.reported.entities = c.reported.entities[:0]
		storage.Shed(&c.reported.entities)
		storage.Shed(&c.removed)
	}
}
