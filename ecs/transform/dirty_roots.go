package transform

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/storage"
)

// dirtySet is the entities whose subtrees must be placed again. It yields the dirty roots,
// those with no ancestor in the set, so that no subtree is placed twice. It caches each
// walk up the parent chain, and so looks at an ancestor once however many lie below it.
type dirtySet struct {
	added   []ecs.Entity
	states  storage.Array[dirtyState] // by entity index
	touched []ecs.Entity              // whose state is to be reset
	sizes   storage.Gauge             // of touched
	spaces  map[ecs.Entity]*World     // what spaceOf found above entities that have no World
}

type dirtyState uint8

const (
	unvisited  dirtyState = iota
	underDirty            // in the set, or below something that is
	clean                 // neither
)

func (d *dirtySet) add(e ecs.Entity) {
	if state := d.state(e); *state == unvisited {
		*state = underDirty
		d.added = append(d.added, e)
		d.touched = append(d.touched, e)
	}
}

func (d *dirtySet) state(e ecs.Entity) *dirtyState { return d.states.Make(uint32(e.Index())) }

// trim gives back what a large tree once needed. The set is empty.
func (d *dirtySet) trim() {
	if d.states.Trim(); d.sizes.Ebbed() {
		d.added, d.touched, d.spaces = nil, nil, nil
	}
}

// drain yields the dirty roots and empties the set.
func (d *dirtySet) drain(w *ecs.World) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for _, e := range d.added {
			if d.parentState(w, e) == clean && !yield(e) {
				break
			}
		}
		for _, e := range d.touched {
			*d.state(e) = unvisited
		}
		d.sizes.Note(len(d.touched))
		d.added, d.touched = d.added[:0], d.touched[:0]
		clear(d.spaces)
	}
}

// parentState says whether any ancestor of e is in the set.
func (d *dirtySet) parentState(w *ecs.World, e ecs.Entity) dirtyState {
	result, start := clean, len(d.touched)
	for e = w.Parent(e); !e.IsZero(); e = w.Parent(e) {
		if state := *d.state(e); state != unvisited {
			result = state
			break
		}
		d.touched = append(d.touched, e)
	}
	for _, passed := range d.touched[start:] {
		*d.state(passed) = result
	}
	return result
}

// spaceOf returns the nearest World at or above e, or nil. Until the drain ends
// it caches each walk, as parentState does.
func (d *dirtySet) spaceOf(w *ecs.World, worlds ecs.Reader[World], e ecs.Entity) (space *World) {
	end := e
	for ; !end.IsZero(); end = w.Parent(end) {
		if space = worlds.Peek(end); space != nil {
			break
		}
		if remembered, known := d.spaces[end]; known {
			space = remembered
			break
		}
	}
	for ; e != end; e = w.Parent(e) {
		if d.spaces == nil {
			d.spaces = map[ecs.Entity]*World{}
		}
		d.spaces[e] = space
	}
	return space
}
