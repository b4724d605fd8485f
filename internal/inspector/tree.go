package inspector

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// The tree gets narrower to leave room for the form.
const treeWidth, minTreeWidth = 240, 130

// tree is the panel that lists the entities: their hierarchy, or the results of a search.
type tree struct {
	selection *selection
	types     *typeTable
	area      geom.Rect // in points
	open      bool

	hierarchy hierarchy
	search    search
	window    window
	revealed  ecs.Entity

	line        line // the search field; open while it has the keyboard
	selectFirst bool // result, as soon as there is one
	grab        grab
	wheel       float64 // the fraction of a row that it has yet to scroll
}

// setWorld keeps the search, but nothing that names an entity of another world.
func (t *tree) setWorld(w *ecs.World) {
	if w == t.window.world {
		return
	}
	browser, text := browserOf(w), t.search.text
	t.hierarchy = hierarchy{w, browser, map[ecs.Entity]bool{}}
	t.search = search{world: w, browser: browser, types: t.types}
	t.window = window{world: w, browser: browser}
	t.find(text)
}

func (t *tree) toggle() {
	t.open, t.line.open, t.grab, t.revealed = !t.open, false, grab{}, ecs.Entity{}
}

func (t *tree) searching() bool { return t.open && len(t.search.terms) > 0 }

// find lists the results of a search, or without one the hierarchy at the selection.
func (t *tree) find(text string) {
	t.search.start(text)
	t.selectFirst = false
	if len(t.search.terms) > 0 {
		t.window.show(&t.search)
		return
	}
	t.window.show(&t.hierarchy)
	t.revealed = ecs.Entity{}
}

func (t *tree) advanceSearch() {
	if !t.searching() {
		return
	}
	t.search.advance()
	if !t.selectFirst {
		return
	}
	first := t.search.beside(ecs.Entity{}, forwards)
	if !first.IsZero() {
		t.selection.set(first)
	}
	t.selectFirst = first.IsZero() && !t.search.complete
}

// refresh lists the rows in sight, and brings a new selection among them.
func (t *tree) refresh() {
	selected := t.selection.live()
	fresh := selected != t.revealed && !selected.IsZero()
	if t.revealed = selected; fresh && !t.searching() {
		t.hierarchy.expandAbove(selected)
	}
	t.window.capacity = t.layout().capacity(t.area)
	t.window.refresh()
	if !fresh {
		return
	}
	if listed := t.window.list.standIn(selected); listed == selected || !t.searching() {
		t.window.reveal(listed, t.window.capacity/2)
	}
}

// treeLayout has the search field and the row for the resources in its header.
type treeLayout struct{ layout }

func (t *tree) layout() treeLayout {
	return treeLayout{layout{
		corner: t.area.Min.Add(geom.V(margin, margin)),
		width:  max(minTreeWidth, min(treeWidth, t.area.Size().X-formWidth-3*margin)),
		header: titleHeight + 2*(ui.RowHeight+gap), footer: margin, rows: len(t.window.rows),
	}}
}

func (l treeLayout) closeBox() geom.Rect { return iconAtEnd(l.titleBox()) }

func (l treeLayout) searchBox() geom.Rect { return l.strip(l.corner.Y+titleHeight, ui.RowHeight) }

func (l treeLayout) resourcesBox() geom.Rect { return l.strip(l.searchBox().Max.Y+gap, ui.RowHeight) }

func iconAtEnd(box geom.Rect) geom.Rect {
	box.Min.X = box.Max.X - iconWidth
	return box
}

// foldBox returns where a row's chevron is. Deep rows lose their indent, not their names.
func (t *tree) foldBox(row int) geom.Rect {
	box, levels := t.layout().rowBox(row), 0
	if w, rows := t.window.world, t.window.rows; !t.searching() {
		room := int(box.Size().X / 3 / indentWidth)
		levels = max(0, min(w.Depth(rows[row])-max(0, w.Depth(rows[0])-room/2), room))
	}
	return ui.Box(box.Min.X+float64(levels)*indentWidth, box.Min.Y, iconWidth, ui.RowHeight)
}

func (t *tree) folds(e ecs.Entity) bool { return !t.searching() && t.hierarchy.hasChildren(e) }
