package visibility

import (
	"cmp"
	"fmt"
	"slices"
)

// Change is how one tracked viewer's view differs from the cull before. An id
// that was removed and given to a new object can be in both lists: the old
// object left and the new one entered, so handle Left first.
type Change struct {
	// Viewer is whose view changed.
	Viewer ViewerID
	// Entered and Left hold object ids, lowest first.
	Entered, Left []uint32
}

// trackedView is what one tracked viewer saw, sorted.
type trackedView struct {
	viewer  ViewerID
	objects []uint32
}

// snapshot is what all tracked viewers saw in one cull, sorted by viewer.
type snapshot struct {
	views   []trackedView
	storage []uint32
}

// tracker compares each cull with the one before.
type tracker struct {
	before, now   snapshot
	entered, left []uint32 // storage for changes
	changes       []Change
	sorter        idSorter
}

func (t *tracker) update(views []View, removed *idSet) {
	t.before.take(views, &t.sorter)
	t.before, t.now = t.now, t.before
	t.changes, t.entered, t.left = t.changes[:0], t.entered[:0], t.left[:0]
	before, now := t.before.views, t.now.views
	for len(before) > 0 || len(now) > 0 {
		switch {
		case len(now) == 0 || len(before) > 0 && before[0].viewer < now[0].viewer:
			t.compare(before[0].viewer, before[0].objects, nil, removed)
			before = before[1:]
		case len(before) == 0 || now[0].viewer < before[0].viewer:
			t.compare(now[0].viewer, nil, now[0].objects, removed)
			now = now[1:]
		default:
			t.compare(now[0].viewer, before[0].objects, now[0].objects, removed)
			before, now = before[1:], now[1:]
		}
	}
}

// shed gives back all but what the next update compares with.
func (t *tracker) shed() {
	now := snapshot{views: t.now.views}
	for i := range now.views {
		now.views[i].objects = slices.Clone(now.views[i].objects)
	}
	*t = tracker{now: now}
}

func (s *snapshot) take(views []View, sorter *idSorter) {
	s.views, s.storage = s.views[:0], s.storage[:0]
	for i := range views {
		if view := &views[i]; view.Track {
			start := len(s.storage)
			s.storage = append(s.storage, view.Objects...)
			sorter.sort(s.storage[start:])
			s.views = append(s.views, trackedView{view.ID, s.storage[start:]})
		}
	}
	slices.SortFunc(s.views, func(a, b trackedView) int { return cmp.Compare(a.viewer, b.viewer) })
	for i := 1; i < len(s.views); i++ {
		if id := s.views[i].viewer; id == s.views[i-1].viewer {
			panic(fmt.Sprintf("visibility: two tracked viewers have ID %d; give each Viewer with Track its own ID", id))
		}
	}
}

// compare records how two sorted lists differ, if they do.
func (t *tracker) compare(viewer ViewerID, before, now []uint32, removed *idSet) {
	firstEntered, firstLeft := len(t.entered), len(t.left)
	for len(before) > 0 && len(now) > 0 {
		switch {
		case before[0] == now[0] && !removed.has(now[0]):
			before, now = before[1:], now[1:]
		case before[0] <= now[0]:
			t.left, before = append(t.left, before[0]), before[1:]
		default:
			t.entered, now = append(t.entered, now[0]), now[1:]
		}
	}
	t.entered, t.left = append(t.entered, now...), append(t.left, before...)
	entered, left := slices.Clip(t.entered[firstEntered:]), slices.Clip(t.left[firstLeft:])
	if len(entered)+len(left) > 0 {
		t.changes = append(t.changes, Change{viewer, entered, left})
	}
}
