package render

import (
	"slices"

	"github.com/tandem2d/tandem/internal/seam"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// group is the component types that are culled together: the drawables, or the effects.
type group struct {
	table    *table
	sources  []*source
	visitors []func()           // by source
	after    seam.Hooks[func()] // called after the visitors
	result   *visibility.Result
	found    []object      // a copy of each of the result's objects
	queried  []uint32      // scratch of EffectsIn
	seen     storage.Gauge // of found
}

func (g *group) push() (visited int) {
	for _, s := range g.sources {
		visited += s.push()
	}
	g.table.endUpdate()
	return visited
}

func (g *group) compareAll() {
	for _, s := range g.sources {
		s.compareAll()
	}
	g.table.endUpdate()
}

func (g *group) listen(on bool) {
	for _, s := range g.sources {
		s.listen(on)
	}
}

func (g *group) cull(c *Canvas) {
	g.trim()
	g.table.lendParallax(c)
	g.result = g.table.index.Cull(c.viewers...)
}

// viewersAt returns the viewers that see the object at a place in the result.
func (g *group) viewersAt(place uint32) visibility.ViewerBits { return g.result.BitsAt(int(place)) }

// gather fills found. What is seen lies all over the table, and in a loop this short
// the processor waits for many rows together.
func (g *group) gather() []object {
	rows, objects := g.result.Objects(), &g.table.objects
	found := slices.Grow(g.found[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		found[i] = *objects.At(row)
	}
	g.found = found
	return found
}

// visit shows each component type what the last cull found of it.
func (g *group) visit() {
	for _, s := range g.sources {
		s.seen = s.seen[:0]
	}
	for i := range g.gather() {
		s := g.sources[g.found[i].source]
		s.seen = append(s.seen, uint32(i))
	}
	for i, s := range g.sources {
		if len(s.seen) > 0 {
			g.visitors[i]()
		}
	}
	for draw := range g.after.All {
		draw()
	}
}
