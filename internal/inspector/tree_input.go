package inspector

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/ui"
)

// maxWheelRows bounds what one frame's turn of the wheel walks through.
const maxWheelRows = 1000

// takePointer acts on the mouse, and reports whether it was the tree's. The form may cover it.
func (t *tree) takePointer(in *input.State, cursor geom.Vec2, covered bool) bool {
	if !t.open {
		return false
	}
	t.refresh()
	l := t.layout()
	if t.grab.update(in, !covered && l.panelBox().Contains(cursor)) {
		t.line.open = false
		if t.grab.pointing && in.Pressed(input.MouseLeft) {
			t.click(cursor)
		}
	}
	if !t.grab.pointing {
		return !t.open // it has just been closed
	}
	rows, rest := math.Modf(max(-maxWheelRows, min(t.wheel-rowsPerNotch*in.Scroll().Y, maxWheelRows)))
	t.wheel = rest
	t.window.scrollBy(int(rows))
	if t.grab.scrollbar {
		_, shown := t.window.position()
		t.window.scrollTo(l.scrolledAt(cursor, shown))
	}
	return true
}

func (t *tree) click(cursor geom.Vec2) {
	switch l := t.layout(); {
	case l.closeBox().Contains(cursor):
		t.toggle()
	case iconAtEnd(l.searchBox()).Contains(cursor) && t.search.text != "":
		t.find("")
	case l.searchBox().Contains(cursor):
		t.line = newLine("", t.search.text)
	case l.resourcesBox().Contains(cursor):
		t.selection.setResources()
	case l.trackBox().Contains(cursor):
		t.grab.scrollbar = true
	default:
		for i, e := range t.window.rows {
			if t.folds(e) && t.foldBox(i).Contains(cursor) {
				t.hierarchy.toggle(e)
			} else if l.rowBox(i).Contains(cursor) {
				t.selection.set(e)
			}
		}
	}
}

// takeKeys acts on the keyboard, and reports whether it was the tree's. The keys that move
// the selection are the game's, unless the tree has the pointer or the search field is in use.
func (t *tree) takeKeys(in *input.State, hasPointer bool) bool {
	if !t.open {
		return false
	}
	switch {
	case in.Pressed(input.KeyF) && ui.Held(in, input.KeyLeftControl, input.KeyRightControl, input.KeyLeftSuper, input.KeyRightSuper):
		t.line = newLine("", t.search.text)
		return true
	case t.line.open:
		t.typeSearch(in)
		return true
	}
	return hasPointer && (t.moveKeys(in) || t.jumpKeys(in))
}

func (t *tree) typeSearch(in *input.State) {
	if t.moveKeys(in) && len(in.Text()) == 0 {
		return
	}
	if t.line.edit(in, in.Text()); t.line.changed {
		t.line.changed = false
		t.find(string(t.line.text))
	}
	switch {
	case in.Pressed(input.KeyEscape):
		t.line.open = false
		t.find("")
	case enterPressed(in):
		t.line.open, t.selectFirst = false, !slices.Contains(t.window.rows, t.selection.entity)
	}
}

// moveKeys acts on those that a line of text has no use for, and reports whether any is in use.
func (t *tree) moveKeys(in *input.State) bool {
	switch {
	case in.Repeated(input.KeyUp):
		t.move(-1)
	case in.Repeated(input.KeyDown):
		t.move(1)
	case in.Repeated(input.KeyPageUp):
		t.move(-t.window.capacity)
	case in.Repeated(input.KeyPageDown):
		t.move(t.window.capacity)
	default:
		return false
	}
	return true
}

// jumpKeys is moveKeys for the others.
func (t *tree) jumpKeys(in *input.State) bool {
	e := t.selection.live()
	switch parent, expanded := t.window.world.Parent(e), t.hierarchy.expanded[e]; {
	case in.Pressed(input.KeyHome):
		t.pick(t.window.list.beside(ecs.Entity{}, forwards), 0)
	case in.Pressed(input.KeyEnd):
		t.pick(t.window.list.beside(ecs.Entity{}, backwards), 0)
	case t.folds(e) && (in.Repeated(input.KeyRight) && !expanded || in.Repeated(input.KeyLeft) && expanded):
		t.hierarchy.toggle(e)
	case t.folds(e) && in.Repeated(input.KeyRight):
		t.move(1)
	case in.Repeated(input.KeyLeft) && !t.searching():
		t.pick(parent, 0)
	default:
		return in.Repeated(input.KeyLeft) || in.Repeated(input.KeyRight)
	}
	return true
}

// move selects the entity some rows from the selection, or without a listed one the top row.
func (t *tree) move(rows int) {
	from := t.selection.live()
	switch {
	case len(t.window.rows) == 0:
	case from.IsZero() || t.window.list.standIn(from) != from:
		t.pick(t.window.rows[0], 0)
	default:
		to, _ := walk(t.window.list, from, rows)
		t.pick(to, max(0, min(rows, 1))*(t.window.capacity-1))
	}
}

// pick selects a listed entity, if there is one. Out of sight, it is brought in with so many rows above it.
func (t *tree) pick(e ecs.Entity, above int) {
	if !e.IsZero() {
		t.selection.set(e)
		t.window.reveal(t.window.list.standIn(e), above)
	}
}
