package visibility

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// fataler is what the checks need from either *testing.T or *rapid.T.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rounded rounds r outwards to float32, independently of the index's own rounding.
func rounded(r geom.Rect) geom.Rect {
	down := func(x float64) float64 {
		f := float32(x)
		if float64(f) > x {
			f = math.Nextafter32(f, float32(math.Inf(-1)))
		}
		return float64(f)
	}
	return geom.Rect{Min: geom.V(down(r.Min.X), down(r.Min.Y)), Max: geom.V(-down(-r.Max.X), -down(-r.Max.Y))}
}

// model pairs an index with a plain list of its objects, and checks every
// answer of the one against the all-pairs loop over the other.
type model struct {
	Index
	objects []*Object // by id; nil if absent or invalid, with rounded bounds
	lives   []int     // by id: how often it has been removed
	watched map[ViewerID]map[life]bool
}

// life tells apart the objects that have had one id.
type life struct {
	id     uint32
	number int
}

func (m *model) set(objects ...Object) {
	m.Set(objects...)
	for _, o := range objects {
		m.objects, m.lives = storage.Lengthened(m.objects, int(o.ID)+1), storage.Lengthened(m.lives, int(o.ID)+1)
		m.objects[o.ID] = nil
		if o.Bounds.Min.X <= o.Bounds.Max.X && o.Bounds.Min.Y <= o.Bounds.Max.Y {
			m.objects[o.ID] = &Object{o.ID, o.Layers, rounded(o.Bounds)}
		}
	}
}

func (m *model) remove(ids ...uint32) {
	m.Remove(ids...)
	for _, id := range ids {
		if int(id) < len(m.objects) {
			m.objects[id] = nil
			m.lives[id]++
		}
	}
}

// visible is the oracle.
func (m *model) visible(v Viewer) (ids []uint32) {
	for _, o := range m.objects {
		if o != nil && (o.Layers == 0 || v.Layers == 0 || o.Layers&v.Layers != 0) && v.Volume.Overlaps(o.Bounds) {
			ids = append(ids, o.ID)
		}
	}
	return ids
}

func (m *model) checkQuery(t fataler, v Viewer) {
	t.Helper()
	if got, want := m.Query(nil, v.Volume, v.Layers), m.visible(v); !slices.Equal(got, want) {
		t.Fatalf("query %+v found %v, want %v", v, got, want)
	}
}

func (m *model) checkCull(t fataler, viewers ...Viewer) *Result {
	t.Helper()
	result := m.Cull(viewers...)
	if len(result.Views()) != len(viewers) {
		t.Fatalf("%d views for %d viewers", len(result.Views()), len(viewers))
	}
	seenBy := make([][]int, len(m.objects))
	lists := make([][]uint32, len(viewers))
	for bit, v := range viewers {
		lists[bit] = m.visible(v)
		for _, id := range lists[bit] {
			seenBy[id] = append(seenBy[id], bit)
		}
	}
	for _, view := range result.Views() {
		if got := sorted(view.Objects); view.Viewer != viewers[view.Bit] || !slices.Equal(got, lists[view.Bit]) {
			t.Fatalf("viewer %d %+v sees %v, want %v", view.Bit, view.Viewer, got, lists[view.Bit])
		}
	}
	checkBits(t, result, seenBy)
	m.checkChanges(t, result, viewers, lists)
	return result
}

func checkBits(t fataler, result *Result, seenBy [][]int) {
	t.Helper()
	var seen []uint32
	for id, want := range seenBy {
		if got := slices.Collect(result.BitsOf(uint32(id)).All()); !slices.Equal(got, want) {
			t.Fatalf("object %d is seen by %v, want %v", id, got, want)
		}
		if len(want) > 0 {
			seen = append(seen, uint32(id))
		}
	}
	if got := sorted(result.Objects()); !slices.Equal(got, seen) {
		t.Fatalf("the objects seen are %v, want %v", got, seen)
	}
	for i, id := range result.Objects() {
		if got := slices.Collect(result.BitsAt(i).All()); !slices.Equal(got, seenBy[id]) {
			t.Fatalf("row %d, object %d, has bits %v, want %v", i, id, got, seenBy[id])
		}
	}
}

func (m *model) checkChanges(t fataler, result *Result, viewers []Viewer, lists [][]uint32) {
	t.Helper()
	before := m.watched
	m.watched = map[ViewerID]map[life]bool{}
	var ids []ViewerID
	for id := range before {
		ids = append(ids, id)
	}
	for bit, v := range viewers {
		if v.Track {
			ids, m.watched[v.ID] = append(ids, v.ID), map[life]bool{}
			for _, id := range lists[bit] {
				m.watched[v.ID][life{id, m.lives[id]}] = true
			}
		}
	}
	slices.Sort(ids)
	var want []Change
	for _, id := range slices.Compact(ids) {
		change := Change{id, without(m.watched[id], before[id]), without(before[id], m.watched[id])}
		if len(change.Entered)+len(change.Left) > 0 {
			want = append(want, change)
		}
	}
	if !slices.EqualFunc(result.Changes(), want, sameChange) {
		t.Fatalf("the changes are %v, want %v", result.Changes(), want)
	}
}

func sameChange(a, b Change) bool {
	return a.Viewer == b.Viewer && slices.Equal(a.Entered, b.Entered) && slices.Equal(a.Left, b.Left)
}

func without(a, b map[life]bool) (ids []uint32) {
	for l := range a {
		if !b[l] {
			ids = append(ids, l.id)
		}
	}
	return sorted(ids)
}

func sorted(ids []uint32) []uint32 { return slices.Sorted(slices.Values(ids)) }

// checkTree checks the tree's invariants, and that nothing it made is lost.
func checkTree(t fataler, x *Index) {
	t.Helper()
	tree := &x.tree
	nodes, blocks, entries := 0, 0, 0
	var visit func(at uint32)
	visit = func(at uint32) {
		nodes++
		n := tree.nodes.At(at)
		if n.branch {
			for side, ref := range n.refs[:2] {
				child := tree.nodes.At(ref)
				if child.parent != at || child.depth <= n.depth || !n.admits(child.prefix()) ||
					child.prefix().bit(n.depth) != uint32(side) || !n.holds(&child.extent) {
					t.Fatalf("node %+v does not fit on side %d of %+v", child, side, n)
				}
				visit(ref)
			}
			return
		}
		if n.count == 0 {
			t.Fatalf("leaf %d is empty", at)
		}
		blocks, entries = blocks+int(n.count+blockLen-1)/blockLen, entries+int(n.count)
		for position := range uint32(n.count) {
			e := tree.entry(n, position)
			if !n.holds(&e.extent) || !n.admits(keyOf(&e.extent, e.link)) || x.table.at(e.link).link != at*slotsPerLeaf+position {
				t.Fatalf("entry %+v does not fit in %+v", e, n)
			}
		}
	}
	if tree.root != none {
		visit(tree.root)
	}
	for id := range uint32(x.table.end) {
		entries -= int(oneIf(x.table.entries.Get(id).link != none))
	}
	nodes, blocks = max(tree.ids.Len()-1, 0)-nodes, tree.blocks.refs.Len()-blocks
	if nodes != 0 || blocks != 0 || entries != 0 {
		t.Fatalf("unaccounted for: %d nodes, %d blocks, %d entries", nodes, blocks, entries)
	}
}

// settle culls until the tree has caught up, and returns the most objects that
// one of those culls reindexed.
func settle(t *testing.T, x *Index, viewer Viewer) (most int) {
	t.Helper()
	for range 100 {
		most = max(most, x.Cull(viewer).Stats().Reindexed)
		if x.backlog.pending.empty() {
			return most
		}
	}
	t.Fatal("the index never caught up")
	return most
}
