package inspector

import (
	"cmp"
	"strconv"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// treeView draws the tree, and allocates nothing.
type treeView struct {
	brush
	tree *tree
}

func (v treeView) draw() {
	t, l := v.tree, v.tree.layout()
	v.Panel(l.panelBox())
	v.drawTitle(l)
	v.drawSearch(l.searchBox())
	v.highlight(l.resourcesBox(), t.selection.resources)
	v.Label(padded(l.resourcesBox(), iconWidth, 0), "Resources", ui.Style{Color: ui.Accent})
	for i, e := range t.window.rows {
		v.drawRow(e, l.rowBox(i), t.foldBox(i))
	}
	scrolled, shown := t.window.position()
	v.scrollbar(l.layout, scrolled, shown, t.grab.scrollbar)
}

// drawTitle says how many entities there are, or how many have been found.
func (v treeView) drawTitle(l treeLayout) {
	n, what := v.tree.window.world.Len(), " entities"
	switch s := &v.tree.search; {
	case v.tree.searching() && !s.complete:
		n, what = s.count, " so far"
	case v.tree.searching():
		n, what = s.count, " found"
	case n == 1:
		what = " entity"
	}
	var buffer [32]byte
	text := append(appendGrouped(buffer[:0], n), what...)
	v.Label(padded(l.titleBox(), 0, iconWidth), string(text), ui.Style{Large: l.width == treeWidth})
	v.cross(l.closeBox())
}

// appendGrouped writes a count as 1,000,000.
func appendGrouped(text []byte, n int) []byte {
	const group = 1000
	first := 1
	for n/first >= group {
		first *= group
	}
	text = strconv.AppendInt(text, int64(n/first), 10)
	for unit := first / group; unit > 0; unit /= group {
		comma := len(text)
		text = strconv.AppendInt(text, int64(group+n/unit%group), 10)
		text[comma] = ',' // in place of the 1 that kept the leading zeros
	}
	return text
}

func (v treeView) drawSearch(box geom.Rect) {
	t := v.tree
	v.Fill(box, ui.Well)
	switch text := padded(box, inset, iconWidth); {
	case t.line.open:
		v.Outline(box, ui.Accent)
		v.typed(text, &t.line)
	case t.search.text != "":
		v.Label(text, t.search.text, ui.Style{Mono: true})
	default:
		v.Label(padded(box, inset, 0), "Search names, components, #41", ui.Style{Color: ui.Faint})
	}
	if t.search.text != "" {
		v.cross(iconAtEnd(box))
	}
}

func (v treeView) highlight(box geom.Rect, selected bool) {
	if selected || v.hovers(box) {
		v.Fill(box, either(selected, selectionColor, ui.Raised))
	}
}

func (v treeView) drawRow(e ecs.Entity, box, fold geom.Rect) {
	t, w := v.tree, v.tree.window.world
	selected := e == t.selection.entity
	v.highlight(box, selected)
	if t.folds(e) {
		v.chevron(fold.Center(), t.hierarchy.expanded[e], either(v.hovers(fold), ui.Text, ui.Dim))
	}
	var buffer [24]byte
	number := string(strconv.AppendUint(append(buffer[:0], '#'), e.Serial(), 10))
	style := ui.Style{Color: either(selected, ui.Dim, ui.Faint), Align: render.AlignRight}
	label, name := padded(box, fold.Max.X-box.Min.X, inset), w.Name(e)
	if name == "" || t.layout().width == treeWidth { // a narrow tree has room for one or the other
		v.Label(padded(box, 0, inset), number, style)
		label.Max.X -= v.Width(number, style) + gap
	}
	color := either(name != "" || selected, ui.Text, ui.Dim)
	if name == "" {
		name = v.kindOf(e)
	}
	v.Label(label, name, ui.Style{Color: either(w.Active(e), color, ui.Faint)})
}

// kindOf says what an entity without a name is: its script, a component of the game's, or else one of Tandem's.
func (v treeView) kindOf(e ecs.Entity) string {
	if scripts := scriptsOf(v.tree.window.world, e); len(scripts) > 0 {
		return scripts[0].Class
	}
	var builtIn component
	for _, c := range v.tree.types.all() {
		switch {
		case !c.Has(e) || isComputed(c.Type):
		case !c.builtIn:
			return c.title
		case builtIn.Type == nil || builtIn.rank < 0: // the Transform says least
			builtIn = c
		}
	}
	return cmp.Or(builtIn.title, "empty")
}
