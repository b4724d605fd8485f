package visibility

import (
	"slices"
	"sync"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Object is something that can be seen.
type Object struct {
	// ID is chosen by the caller. Keep ids dense: memory follows the largest.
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
// number of goroutines may use Query and the [Result].
type Index struct {
	table  []block // by id; always up to date
	result Result

	queryLock sync.Mutex
	query     pass
}

// Set adds objects, or replaces those that have the same ids.
func (x *Index) Set(objects ...Object) {
	for i := range objects {
		o := &objects[i]
		if int(o.ID/blockLen) >= len(x.table) {
			x.table = extend(x.table, int(o.ID/blockLen)+1)
			x.result.removed.reserve(len(x.table) * blockLen)
		}
		e := &x.table[o.ID/blockLen][o.ID%blockLen]
		e.extent = extent{}
		if ordered(o.Bounds) {
			e.extent = outward(o.Bounds, o.Layers.orAll())
		}
	}
}

// Remove forgets objects, and ignores ids that it does not know. An object that
// is later given one of the ids is a new one, and inherits nothing.
func (x *Index) Remove(ids ...uint32) {
	for _, id := range ids {
		if int(id/blockLen) < len(x.table) {
			x.table[id/blockLen][id%blockLen].extent = extent{}
			x.result.removed.add(id)
		}
	}
}

// Cull finds what each viewer sees, in one traversal. The i-th viewer gets bit i.
// Every call returns the same Result, overwriting what it held. Cull panics if
// two tracked viewers share an ID.
func (x *Index) Cull(viewers ...Viewer) *Result {
	x.result.pass.begin(viewers)
	x.result.pass.scan(x.table)
	x.result.publish(viewers)
	return &x.result
}

// Query appends to dst the ids of the objects that overlap volume and are on one
// of layers, lowest first. It sees every Set and Remove so far, and leaves the
// last cull's result as it is.
func (x *Index) Query(dst []uint32, volume Volume, layers Layers) []uint32 {
	x.queryLock.Lock()
	defer x.queryLock.Unlock()
	x.query.begin([]Viewer{{Volume: volume, Layers: layers}})
	x.query.scan(x.table)
	slices.Sort(x.query.objects)
	return append(dst, x.query.objects...)
}
