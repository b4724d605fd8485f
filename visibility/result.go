package visibility

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tandem2d/tandem/internal/storage"
)

// Result is what a cull found. It and every slice it hands out belong to the
// index, are for reading only, and last until the next cull. The zero Result
// has no viewers and sees nothing.
//
// Object lists come in no particular order, but the same calls on an index
// always give the same one.
type Result struct {
	pass    pass
	views   []View
	tracker tracker
	removed idSet // since the cull

	// rows finds an id in pass.objects. It is filled on first use and never
	// cleared: a row counts only if it holds the id that led to it.
	rows     storage.Array[uint32]
	fillRows sync.Once
}

// View is one viewer's part of a [Result].
type View struct {
	Viewer
	// Bit is the viewer's place in [ViewerBits].
	Bit int
	// Objects holds the ids of the objects it sees.
	Objects []uint32
}

// Stats counts the work of one cull.
type Stats struct {
	// Tested is how many objects were compared with viewers, each counted once.
	// A scan of the whole index counts unused ids too.
	Tested int
	// Nodes is how many groups of objects were compared with viewers.
	Nodes int
	// Reindexed is how many changed objects were filed by their new bounds.
	Reindexed int
}

// Objects returns the ids of the objects that at least one viewer sees.
func (r *Result) Objects() []uint32 { return slices.Clip(r.pass.objects) }

// BitsAt returns the viewers that see Objects()[i].
func (r *Result) BitsAt(i int) ViewerBits {
	start, end := i*r.pass.stride, (i+1)*r.pass.stride
	return slices.Clip(r.pass.bits)[start:end:end]
}

// BitsOf returns the viewers that saw the object with the given id. It returns
// nil if none did, or if the object has been removed since.
func (r *Result) BitsOf(id uint32) ViewerBits {
	r.fillRows.Do(func() {
		for row, seen := range r.pass.objects {
			*r.rows.Make(seen) = uint32(row)
		}
	})
	row := int(r.rows.Get(id))
	if row >= len(r.pass.objects) || r.pass.objects[row] != id || r.removed.has(id) {
		return nil
	}
	return r.BitsAt(row)
}

// Views returns a view for each viewer, sorted by Order and then by Bit.
func (r *Result) Views() []View { return slices.Clip(r.views) }

// View returns the first of Views that has the given ID, and whether there is one.
func (r *Result) View(id ViewerID) (View, bool) {
	for i := range r.views {
		if r.views[i].ID == id {
			return r.views[i], true
		}
	}
	return View{}, false
}

// Changes returns what entered and left the view of each tracked viewer since
// the cull before, sorted by viewer ID. Views that stayed the same are left out.
// Everything enters the view of a newly tracked viewer, and everything leaves
// that of one that is gone or no longer tracked.
func (r *Result) Changes() []Change { return slices.Clip(r.tracker.changes) }

// Stats returns the cull's counters.
func (r *Result) Stats() Stats { return r.pass.stats }

// publish turns the finished pass into views and changes.
func (r *Result) publish(viewers []Viewer) {
	r.views = r.views[:0]
	for i := range viewers {
		r.views = append(r.views, View{viewers[i], i, slices.Clip(r.pass.lists[i])})
	}
	slices.SortFunc(r.views, func(a, b View) int { return cmp.Or(cmp.Compare(a.Order, b.Order), a.Bit-b.Bit) })
	r.fillRows = sync.Once{}
	r.tracker.update(r.views, &r.removed)
	r.removed.clear()
}
