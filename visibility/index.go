package visibility

import (
	"sync"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// Object is something that can be seen.
type Object struct {
	// ID is chosen by the caller. Keep ids dense: memory is taken for 1,024 at a time.
	ID uint32
	// Layers says which viewers may see it.
	Layers Layers
	// Bounds holds all of it, in world space.
	Bounds geom.Rect
}

// Index holds objects and culls them. The zero Index is empty and ready for use;
// it must not be copied afterwards.
//
// Set, Remove and Cull need the index to themselves. Between those calls any
// number of goroutines may use Get, Query and the [Result].
type Index struct {
	// Writes go to the table alone. The tree follows when a search needs it.
	table   table
	tree    tree
	backlog backlog

	result Result

	queryLock   sync.Mutex
	query       pass
	querySorter idSorter
}

// Set adds objects, or replaces those that have the same ids.
func (x *Index) Set(objects ...Object) {
	x.backlog.writes += len(objects)
	for {
		objects = objects[store(&x.table, &x.backlog.pending, objects):]
		if len(objects) == 0 {
			return
		}
		x.table.admit(objects[0].ID)
		x.backlog.pending.reserve(x.table.end)
		x.result.removed.reserve(x.table.end)
	}
}

// Remove forgets objects, and ignores ids that it does not know. An object that
// is later given one of the ids is a new one, and inherits nothing.
func (x *Index) Remove(ids ...uint32) {
	for _, id := range ids {
		if x.table.has(id) {
			x.table.entries.Make(id).extent = extent{} // Make tells Trim, which may never see the object
			x.backlog.pending.add(id)
			x.result.removed.add(id)
			x.backlog.writes++
		}
	}
}

// Get returns an object as the index holds it, with its bounds rounded and zero layers as
// [AllLayers]. It returns false for one that it does not know, or that overlaps nothing.
func (x *Index) Get(id uint32) (Object, bool) {
	if !x.table.has(id) {
		return Object{}, false
	}
	e := x.table.at(id)
	return Object{id, e.layers, e.rect()}, !e.vacant()
}

// Cull finds what each viewer sees, in one traversal. The i-th viewer gets bit i.
// Every call returns the same Result, overwriting what it held. Cull panics if
// two tracked viewers share an ID.
func (x *Index) Cull(viewers ...Viewer) *Result {
	x.trim()
	x.search(&x.result.pass, viewers)
	x.result.publish(viewers)
	return &x.result
}

// Query appends to dst the ids of the objects that overlap volume and are on one
// of layers, lowest first. It sees every Set and Remove so far, and leaves the
// last cull's result as it is.
func (x *Index) Query(dst []uint32, volume Volume, layers Layers) []uint32 {
	x.queryLock.Lock()
	defer x.queryLock.Unlock()
	x.search(&x.query, []Viewer{{Volume: volume, Layers: layers}})
	x.querySorter.sort(x.query.objects)
	return append(dst, x.query.objects...)
}

// search runs a pass over the tree if that can be brought up to date cheaply,
// and over the table if not.
func (x *Index) search(p *pass, viewers []Viewer) {
	p.begin(viewers)
	if len(p.probes) == 0 {
		return
	}
	p.stats.Reindexed = x.backlog.catchUp(&x.tree, &x.table, len(p.probes))
	if !x.backlog.pending.empty() {
		p.scan(&x.table)
	} else if x.tree.root != none {
		p.descend(&x.tree, x.tree.root, p.probes)
	}
	p.found.Note(len(p.objects))
}

// trim gives back memory that has gone unused for some hundreds of culls.
func (x *Index) trim() {
	x.table.entries.Trim()
	x.tree.nodes.Trim()
	x.tree.blocks.entries.Trim()
	if x.query.trim() {
		x.querySorter = idSorter{}
	}
	if x.result.pass.trim() {
		x.result.rows = storage.Array[uint32]{}
		x.result.tracker.shed()
	}
}
