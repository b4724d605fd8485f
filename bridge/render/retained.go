package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// Retained is a list of instances that the backend keeps, so that drawing them sends only
// indices. With some of these a [Drawable] can keep any number of instances for one
// component, such as the chunks of a map that are in view.
//
// The zero Retained is empty. Do not copy one that is not, and Release it when done.
type Retained struct {
	table   *table
	rows    []uint32
	spilled []driver.Instance // in place of rows, when the backend has no room
	flags   driver.Flags      // of all its instances
}

// retainedSource is the source of the rows of a Retained, which are in no index.
const retainedSource = math.MaxUint16

// rowOwner says where a row is listed, so that compaction can move it.
type rowOwner struct {
	list  *Retained
	place int
}

// retainedRows is the part of a table that belongs to Retained lists.
type retainedRows struct {
	owners  storage.Array[rowOwner] // by row
	count   int
	changed bool // since the batch was last filled
}

// Retain makes r hold instances, and sends those that differ from what it held in their place. Call
// it before adding r to this frame's picture. They cannot have points. Like sprites, they cast
// shadows when they are in a light's list, unless their owner has [NoCasting].
func (c *Canvas) Retain(r *Retained, owner ecs.Entity, instances []driver.Instance) {
	t := c.retained
	if r.table != t {
		r.Release()
	}
	r.table, r.spilled, r.flags = t, r.spilled[:0], 0
	// Half of a limited table is left to sprites, which have no other way to be drawn.
	if limit := c.host.info.Limits.Instances; limit > 0 && t.live()+len(instances)-len(r.rows) > limit/2 {
		r.resize(0)
		r.spilled = append(r.spilled, instances...)
		return
	}
	r.resize(len(instances))
	for i, row := range r.rows {
		in := &instances[i]
		if !wellFormed(in, 0) {
			c.validator.reportMalformed(owner)
			in = &driver.Instance{}
		}
		o, current := t.objects.At(row), t.instances.At(row)
		if *current != *in || o.state == leftOut {
			*current, t.retained.changed = *in, true
			t.dirty.add(row)
		}
		o.entity, o.state, r.flags = owner, 0, r.flags|in.Flags
	}
}

// Release empties r, and frees its room in the backend. Do not call it on one that is in this frame's picture.
func (r *Retained) Release() {
	r.resize(0)
	r.table, r.spilled = nil, nil
}

func (r *Retained) resize(n int) {
	t := r.table
	for _, row := range r.rows[min(n, len(r.rows)):] {
		t.freeRetained(row)
	}
	r.rows = r.rows[:min(n, len(r.rows))]
	for len(r.rows) < n {
		r.rows = append(r.rows, t.addRetained(rowOwner{r, len(r.rows)}))
	}
}

func (t *table) addRetained(h rowOwner) uint32 {
	row := t.add(ecs.Entity{}, retainedSource)
	*t.retained.owners.Make(row) = h
	t.retained.count++
	return row
}

func (t *table) freeRetained(row uint32) {
	*t.objects.At(row), *t.instances.At(row), *t.retained.owners.At(row) = object{}, driver.Instance{}, rowOwner{}
	t.dirty.remove(row)
	t.rows.Free(row)
	t.retained.count--
}

// relocateRetained moves a row of a Retained to the lowest free one.
func (t *table) relocateRetained(from uint32) {
	h := t.retained.owners.Get(from)
	to := t.addRetained(h)
	*t.objects.At(to), *t.instances.At(to), h.list.rows[h.place] = *t.objects.At(from), *t.instances.At(from), to
	t.dirty.add(to)
	t.freeRetained(from)
}

// AddRetained draws r's instances from first up to end for a viewer, in this frame.
// Call it from a [Drawable] or from [Bridge.OnDraw].
func (c *Canvas) AddRetained(viewer ViewerBit, style DrawStyle, r *Retained, first, end int) {
	if c.planning {
		panic("render: AddRetained was called by a pass of the graph; call it from a Drawable, or draw with Canvas.AddFor")
	}
	if c.exists(viewer) {
		c.addRetained(viewer, &style, geom.Vec2{}, r, first, end)
	}
}

func (c *Canvas) addRetained(viewer ViewerBit, style *DrawStyle, shift geom.Vec2, r *Retained, first, end int) {
	if len(r.spilled) > 0 {
		c.list(c.transient(style, r.spilled[first:end]).onlyFor(viewer), style, shift)
		return
	}
	if r.table != c.retained || !c.validator.supports(style, r.flags) {
		return
	}
	cmd := commandFor(style).onlyFor(viewer)
	for rows := r.rows[first:end:len(r.rows)]; len(rows) > 0; rows = rows[cmd.count:] {
		cmd.first, cmd.count = rows[0], 1
		for int(cmd.count) < len(rows) && rows[cmd.count] == cmd.first+cmd.count {
			cmd.count++
		}
		c.list(cmd, style, shift)
	}
}
