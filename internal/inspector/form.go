package inspector

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// form is the selection as a list of rows, and how the user has folded and scrolled it.
type form struct {
	selection *selection
	types     *typeTable
	area      geom.Rect // in points

	rows       []row
	scroll     float64         // rows above the first one shown
	toggled    map[string]bool // sections that the user has folded, or unfolded
	firstChild int
	adding     bool // the rows are the list of components to add
}

// refresh makes the rows anew. They point into the world, so it comes before every edit.
func (f *form) refresh() {
	f.selection.noteName()
	s := newSheet(f)
	if f.adding && !s.selected.IsZero() {
		s.catalogue()
	} else {
		s.selection()
	}
	f.rows = s.list
	f.scrollTo(f.scroll)
}

// find returns the cell with a path and the index of its row, or nil.
func (f *form) find(path string) (int, *cell) {
	for i := range f.rows {
		for j := range f.rows[i].cells {
			if c := &f.rows[i].cells[j]; c.path == path && path != "" {
				return i, c
			}
		}
	}
	return 0, nil
}

func (f *form) layout() layout {
	l := layout{corner: geom.V(max(f.area.Min.X, f.area.Max.X-margin-formWidth), f.area.Min.Y+margin), width: formWidth, header: titleHeight, footer: 72}
	l.rows = min(len(f.rows), l.capacity(f.area))
	return l
}

func (f *form) scrollTo(row float64) {
	f.scroll = max(0, min(row, float64(len(f.rows)-f.layout().rows)))
}

// reveal goes back from the list of components to add, and scrolls to the row of any of the paths.
func (f *form) reveal(paths ...string) {
	f.adding = false
	f.refresh()
	for _, path := range paths {
		f.scrollToCell(path)
	}
}

func (f *form) scrollToCell(path string) {
	if i, c := f.find(path); c != nil && (i < int(f.scroll) || i >= int(f.scroll)+f.layout().rows) {
		f.scrollTo(float64(i))
	}
}

// visible yields the header, the rows in sight and the footer, each with its place.
func (f *form) visible() iter.Seq2[row, geom.Rect] {
	return func(yield func(row, geom.Rect) bool) {
		l := f.layout()
		if !yield(f.header(), l.titleBox()) {
			return
		}
		for i, r := range f.rows[int(f.scroll):][:l.rows] {
			if !yield(r, l.rowBox(i)) {
				return
			}
		}
		yield(f.footer(), l.footerBox())
	}
}

func (f *form) header() row {
	w := f.selection.world
	mode := func(name string, mode schedule.Mode) cell {
		c := button("mode "+name, name, func() { schedule.SetMode(w, mode) })
		c.on, c.width = schedule.ModeOf(w) == mode, 44
		return c
	}
	closer := cross("close", always(func() { f.selection.set(ecs.Entity{}) }))
	return row{cells: []cell{{kind: titleCell, text: f.selection.title()}, mode("Play", schedule.Play), mode("Edit", schedule.Edit), closer}}
}

func (f *form) footer() row {
	text := "Add component"
	switch {
	case f.selection.live().IsZero():
		return row{}
	case f.adding:
		text = "Back"
	}
	return row{cells: []cell{button("add", text, func() { f.adding, f.scroll = !f.adding, 0 })}}
}

// cellAt returns the cell under a point, or nil.
func (f *form) cellAt(point geom.Vec2) *cell {
	for r, box := range f.visible() {
		for c, place := range r.placed(box) {
			if place.Grow(1).Contains(point) {
				return c
			}
		}
	}
	return nil
}
