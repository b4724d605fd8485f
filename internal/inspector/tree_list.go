package inspector

import (
	"maps"
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// The steps through a listing.
const forwards, backwards = 1, -1

// listing is a sequence of entities that can be entered anywhere, so that showing a part
// of it costs only that part. The zero Entity stands for what lies beyond both ends.
type listing interface {
	// beside returns the entity a step away from a listed one.
	beside(e ecs.Entity, step int) ecs.Entity
	// standIn returns a live entity if it is listed, or else the nearest that is.
	standIn(e ecs.Entity) ecs.Entity
}

// indexBeside returns where to look for the entity a step away, among those in order of index.
func indexBeside(e ecs.Entity, step int) int {
	if e.IsZero() && step == backwards {
		return math.MaxInt32
	}
	return e.Index() + step
}

// walk goes up to n rows on from e, or back if n is negative. It returns where it stopped, and how far that is.
func walk(l listing, e ecs.Entity, n int) (_ ecs.Entity, rows int) {
	step := forwards
	if n < 0 {
		step, n = backwards, -n
	}
	for ; rows < n; rows++ {
		next := l.beside(e, step)
		if next.IsZero() {
			break
		}
		e = next
	}
	return e, rows
}

// maxDepth is the most levels that revealing an entity expands. Each is climbed in every frame.
const maxDepth = 256

// hierarchy lists the roots in order of index, which stays put as others come and go,
// and below each expanded entity its children.
type hierarchy struct {
	world    *ecs.World
	browser  plumbing.Browser[ecs.Entity]
	expanded map[ecs.Entity]bool
}

func (h *hierarchy) beside(e ecs.Entity, step int) ecs.Entity {
	if step == forwards {
		return h.after(e)
	}
	above := h.sibling(e, backwards)
	if above.IsZero() {
		return h.world.Parent(e)
	}
	for last := above; !last.IsZero(); last = h.shownChild(last, backwards) {
		above = last
	}
	return above
}

func (h *hierarchy) after(e ecs.Entity) ecs.Entity {
	if first := h.shownChild(e, forwards); !first.IsZero() {
		return first
	}
	for {
		next := h.sibling(e, forwards)
		if e = h.world.Parent(e); !next.IsZero() || e.IsZero() {
			return next
		}
	}
}

func (h *hierarchy) sibling(e ecs.Entity, step int) ecs.Entity {
	if h.world.Parent(e).IsZero() {
		return h.browser.SeekRoot(indexBeside(e, step), step)
	}
	return h.browser.Sibling(e, step)
}

func (h *hierarchy) shownChild(e ecs.Entity, step int) ecs.Entity {
	if !h.expanded[e] {
		return ecs.Entity{}
	}
	return h.browser.Child(e, step)
}

func (h *hierarchy) hasChildren(e ecs.Entity) bool { return !h.browser.Child(e, forwards).IsZero() }

// standIn is the topmost collapsed ancestor, if there is one.
func (h *hierarchy) standIn(e ecs.Entity) ecs.Entity {
	for above := h.world.Parent(e); !above.IsZero(); above = h.world.Parent(above) {
		if !h.expanded[above] {
			e = above
		}
	}
	return e
}

func (h *hierarchy) toggle(e ecs.Entity) { h.expanded[e] = !h.expanded[e] }

func (h *hierarchy) expandAbove(e ecs.Entity) {
	maps.DeleteFunc(h.expanded, func(e ecs.Entity, expanded bool) bool { return !expanded || !h.world.Alive(e) })
	for depth := h.world.Depth(e); depth > 0; depth-- {
		if e = h.world.Parent(e); depth <= maxDepth {
			h.expanded[e] = true
		}
	}
}
