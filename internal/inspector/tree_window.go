package inspector

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// countedRows is how far the scroll bar counts rows beyond each edge of the window.
// In a longer listing it goes by the entities' indices instead.
const countedRows = 256

// window is the part of a listing that is in sight. Its place is the entity at its top,
// not a row's number, so it stays put as others come and go, and nothing is counted.
type window struct {
	world    *ecs.World
	browser  plumbing.Browser[ecs.Entity]
	list     listing
	capacity int

	rows    []ecs.Entity
	atStart bool       // it then stays there, and shows what arrives at the top
	parent  ecs.Entity // of the top row
}

// show switches to the start of a listing.
func (w *window) show(list listing) { w.list, w.rows, w.atStart = list, w.rows[:0], true }

// refresh follows the world. If all the rows have gone, it goes to where they were.
func (w *window) refresh() {
	var top ecs.Entity
	switch survivor := slices.IndexFunc(w.rows, w.world.Alive); {
	case w.atStart:
	case survivor >= 0:
		top = w.list.standIn(w.rows[survivor])
	case w.world.Alive(w.parent):
		top = w.list.standIn(w.parent)
	default:
		top = w.near(w.rows[0].Index())
	}
	w.fill(top)
}

// near returns a listed entity whose index is about the given one.
func (w *window) near(index int) ecs.Entity {
	for _, step := range [...]int{forwards, backwards} {
		if e := w.browser.Seek(index, step); !e.IsZero() {
			return w.list.standIn(e)
		}
	}
	return ecs.Entity{}
}

// fill lists the rows from top on, or from the start if it is zero, and at the end as many before it as fit.
func (w *window) fill(top ecs.Entity) {
	if top.IsZero() {
		top = w.list.beside(top, forwards)
	}
	w.rows, w.atStart = w.rows[:0], true
	for e := top; !e.IsZero() && len(w.rows) < w.capacity; e = w.list.beside(e, forwards) {
		w.rows = append(w.rows, e)
	}
	for len(w.rows) > 0 {
		above := w.list.beside(w.rows[0], backwards)
		if w.atStart = above.IsZero(); w.atStart || len(w.rows) == w.capacity {
			w.parent = w.world.Parent(w.rows[0])
			return
		}
		w.rows = slices.Insert(w.rows, 0, above)
	}
}

// place scrolls so that a listed entity has so many rows above it.
func (w *window) place(e ecs.Entity, above int) {
	top, _ := walk(w.list, e, -above)
	w.fill(top)
}

// reveal is place for an entity that may be in sight already.
func (w *window) reveal(e ecs.Entity, above int) {
	if !slices.Contains(w.rows, e) {
		w.place(e, above)
	}
}

func (w *window) scrollBy(rows int) {
	if rows != 0 && len(w.rows) > 0 {
		w.place(w.rows[0], -rows)
	}
}

// hidden returns how many rows are above and below those in sight, and whether those are all of them.
func (w *window) hidden() (above, below int, all bool) {
	if len(w.rows) > 0 {
		_, above = walk(w.list, w.rows[0], -countedRows)
		_, below = walk(w.list, w.rows[len(w.rows)-1], countedRows)
	}
	return above, below, above+below < countedRows
}

// indices returns about where those of the listing begin, and how far the top row's can go on from there.
func (w *window) indices() (first, span float64) {
	lo, hi := w.list.beside(ecs.Entity{}, forwards).Index(), w.list.beside(ecs.Entity{}, backwards).Index()
	if lo >= hi { // a parent that is younger than its children
		lo, hi = 0, lo
	}
	return float64(lo), float64(max(1, hi-lo-len(w.rows)+1))
}

// position returns how far the window is scrolled and how much of the listing it shows, both from 0 to 1.
func (w *window) position() (scrolled, shown float64) {
	above, below, all := w.hidden()
	if above+below == 0 {
		return 0, 1
	}
	scrolled, shown = float64(above)/float64(above+below), float64(len(w.rows))/float64(above+len(w.rows)+below)
	if all {
		return scrolled, shown
	}
	if above > 0 && below > 0 {
		first, span := w.indices()
		scrolled = max(0, min(1, (float64(w.rows[0].Index())-first)/span))
	}
	return scrolled, 0
}

// scrollTo is the inverse of position.
func (w *window) scrollTo(scrolled float64) {
	switch above, below, all := w.hidden(); {
	case scrolled <= 0:
		w.fill(ecs.Entity{})
	case scrolled >= 1:
		w.fill(w.list.beside(ecs.Entity{}, backwards))
	case all:
		w.scrollBy(int(math.Round(scrolled*float64(above+below))) - above)
	default:
		first, span := w.indices()
		w.fill(w.near(int(first + scrolled*span)))
	}
}
