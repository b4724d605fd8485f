package render

import (
	"github.com/tandem2d/tandem/internal/storage"
)

// movesPerFrame is how many rows compaction sends to the backend in one frame.
const movesPerFrame = 1024

// trim gives back the memory of objects that are long gone. It runs right before a cull,
// when nothing holds a row, since it may move some.
func (g *group) trim() {
	t := g.table
	for _, s := range g.sources {
		s.rowOf.Trim()
	}
	t.objects.Trim()
	t.users.links.Trim()
	t.retained.owners.Trim()
	if t.demand.Note(t.live()); t.demand.Ebbed() {
		t.compacting = true
	}
	if t.compacting {
		g.compact()
	}
	if g.seen.Note(len(g.found)); g.seen.Ebbed() {
		g.found = nil
		for _, s := range g.sources {
			s.seen = nil
		}
	}
}

// compact moves some of the last rows into free ones, and cuts the table once none is free.
func (g *group) compact() {
	t := g.table
	for range movesPerFrame {
		end := t.rows.End()
		if end == t.live() {
			t.instances.SetLen(end)
			t.objects.Truncate(end)
			t.users.links.Truncate(end)
			t.retained.owners.Truncate(end)
			t.points.trim()
			storage.ShedMap(&t.rejected)
			storage.ShedMap(&t.parallax.settings)
			t.compacting, t.shrunk = false, true
			break
		}
		last := uint32(end - 1)
		if o := *t.objects.At(last); o.source == retainedSource {
			t.relocateRetained(last)
		} else {
			g.sources[o.source].setRow(o.entity, t.relocate(last))
		}
	}
	t.flush()
}

// relocate moves an object to the lowest free row, and returns that.
func (t *table) relocate(from uint32) uint32 {
	o, to := *t.objects.At(from), t.rows.Take()
	in := t.instances.At(to)
	*in = *t.instances.At(from)
	t.points.retain(in.FirstPoint, in.PointCount)
	if field, rejected := t.rejected[from]; rejected {
		t.rejected[to] = field
	}
	if o.state&parallaxed != 0 {
		t.parallax.settings[to] = t.parallax.settings[from]
	}
	t.remove(from)
	t.survivors++

	texture := o.texture
	o.texture = 0
	*t.objects.Make(to) = o
	if t.setTexture(to, texture); o.state&leftOut == 0 {
		t.markDirty(to)
		t.updateBounds(to, false)
	}
	return to
}

// trimLists gives back the draw lists of a crowd that is long gone.
func (b *Bridge) trimLists() {
	if b.drawn.Note(len(b.canvas.commands)); b.drawn.Ebbed() {
		b.canvas.commands, b.canvas.depths, b.graph.casters.indices, b.lists = nil, nil, nil, drawLists{}
	}
}
