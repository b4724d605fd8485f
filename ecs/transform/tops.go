package transform

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
)

// topFinder picks from a set of entities those that have no ancestor in it, so
// that no subtree is placed twice. It remembers each climb, and so looks at an
// ancestor once however many of the set lie below it.
type topFinder struct {
	added   []ecs.Entity
	states  []standing            // by entity index
	touched []ecs.Entity          // whose state is to be reset
	spaces  map[ecs.Entity]*World // what spaceOf found above entities that have no World
}

type standing uint8

const (
	unseen  standing = iota
	covered          // in the set, or below something that is
	exposed          // neither
)

func (f *topFinder) add(e ecs.Entity) {
	if state := f.state(e); *state == unseen {
		*state = covered
		f.added = append(f.added, e)
		f.touched = append(f.touched, e)
	}
}

func (f *topFinder) state(e ecs.Entity) *standing {
	if missing := e.Index() + 1 - len(f.states); missing > 0 {
		f.states = append(f.states, make([]standing, missing)...)
	}
	return &f.states[e.Index()]
}

// drain yields the tops and empties the set.
func (f *topFinder) drain(w *ecs.World) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for _, e := range f.added {
			if f.climb(w, e) == exposed && !yield(e) {
				break
			}
		}
		for _, e := range f.touched {
			f.states[e.Index()] = unseen
		}
		f.added, f.touched = f.added[:0], f.touched[:0]
		clear(f.spaces)
	}
}

// climb returns the standing of e's parent.
func (f *topFinder) climb(w *ecs.World, e ecs.Entity) standing {
	result, start := exposed, len(f.touched)
	for e = w.Parent(e); !e.IsZero(); e = w.Parent(e) {
		if state := *f.state(e); state != unseen {
			result = state
			break
		}
		f.touched = append(f.touched, e)
	}
	for _, passed := range f.touched[start:] {
		f.states[passed.Index()] = result
	}
	return result
}

// spaceOf returns the nearest World at or above e, or nil. Until the drain ends
// it remembers each climb, as climb does.
func (f *topFinder) spaceOf(w *ecs.World, worlds ecs.Reader[World], e ecs.Entity) (space *World) {
	end := e
	for ; !end.IsZero(); end = w.Parent(end) {
		if space = worlds.Peek(end); space != nil {
			break
		}
		if remembered, known := f.spaces[end]; known {
			space = remembered
			break
		}
	}
	for ; e != end; e = w.Parent(e) {
		if f.spaces == nil {
			f.spaces = map[ecs.Entity]*World{}
		}
		f.spaces[e] = space
	}
	return space
}
