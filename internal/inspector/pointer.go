package inspector

import (
	"math"
	"strconv"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/ui"
)

const (
	rowsPerNotch = 3
	// scrubSlack is how many points a press on a number may stray and still be a click.
	scrubSlack = 3
	// pointsPerWhole is how far to drag a whole number for each 1.
	pointsPerWhole = 8
)

// grab says whether a panel has the pointer. A drag stays with the side on which it began.
type grab struct {
	pointing  bool
	held      bool // a button was down at the end of the last frame
	scrollbar bool // it went down on the scroll bar
}

// update takes a frame's input, and reports whether a drag or a click has begun.
func (g *grab) update(in *input.State, over bool) (pressed bool) {
	if !g.held {
		*g, pressed = grab{pointing: over}, anyButton(in.Pressed)
	}
	g.held = (g.held || pressed) && anyButton(in.Down)
	return pressed
}

// drag is the scrubbing of a number.
type drag struct {
	path      string // of the number pressed, if any
	number    number // as it was then
	x         float64
	scrubbing bool
	travelled float64 // points, of which those with Shift down count for a tenth
}

// takePointer acts on the mouse, and reports whether it was the form's.
func (e *editor) takePointer(in *input.State, cursor geom.Vec2) bool {
	f := e.form
	if e.grab.update(in, e.isOpen() && f.layout().panelBox().Contains(cursor)) {
		e.press(in, cursor)
	}
	if e.grab.pointing {
		f.scrollTo(f.scroll - rowsPerNotch*in.Scroll().Y)
	}
	switch l := f.layout(); {
	case e.grab.scrollbar && l.rows < len(f.rows):
		f.scrollTo(l.scrolledAt(cursor, float64(l.rows)/float64(len(f.rows))) * float64(len(f.rows)-l.rows))
	case e.drag.path != "":
		e.scrub(in, cursor)
	}
	if !e.grab.held {
		e.drag = drag{}
	}
	return e.grab.pointing
}

func anyButton(is func(input.Key) bool) bool {
	return is(input.MouseLeft) || is(input.MouseRight) || is(input.MouseMiddle)
}

func (e *editor) press(in *input.State, cursor geom.Vec2) {
	e.refresh()
	if !e.grab.pointing {
		e.leaveLine()
		return
	}
	if c := e.form.cellAt(cursor); e.line.open && c != nil && c.path == e.line.path ||
		e.line.isCommand() && e.form.layout().footerBox().Contains(cursor) {
		return
	}
	if !e.leaveLine() || !e.isOpen() {
		return
	}
	c, left := e.form.cellAt(cursor), in.Pressed(input.MouseLeft)
	switch {
	case c == nil:
		e.grab.scrollbar = left && e.form.layout().trackBox().Contains(cursor)
	case !left:
		if c.back != nil && in.Pressed(input.MouseRight) {
			e.report(c.back())
		}
	case c.kind == numberCell:
		e.drag.path, e.drag.number, e.drag.x = c.path, c.number, cursor.X
	case c.kind == textCell:
		e.startTyping(c)
	case c.click != nil:
		e.report(c.click())
	}
	e.refresh()
}

// scrub changes the pressed number as the cursor moves sideways. If it never does, the press was a click.
func (e *editor) scrub(in *input.State, cursor geom.Vec2) {
	e.refresh()
	d := &e.drag
	_, c := e.form.find(d.path)
	if c == nil || c.kind != numberCell {
		d.path = ""
		return
	}
	moved := cursor.X - d.x
	d.scrubbing = d.scrubbing || math.Abs(moved) > scrubSlack
	switch {
	case d.scrubbing:
		if shiftDown(in) {
			moved /= 10
		}
		d.x, d.travelled = cursor.X, d.travelled+moved
		e.report(c.assign(d.number.after(d.travelled)))
	case !in.Down(input.MouseLeft):
		e.startTyping(c)
	}
}

// after returns the number once it has been dragged: by 0.01 a point, and ten times that for each further digit.
func (n number) after(points float64) string {
	digits := 0
	if size := math.Abs(n.value); size >= 10 && !math.IsInf(size, 0) {
		digits = int(math.Log10(size))
	}
	x, decimals := n.value+points*math.Pow10(digits-2), max(0, 3-digits)
	if n.whole {
		x, decimals = n.value+math.Trunc(points/pointsPerWhole), 0
	}
	if n.unsigned {
		x = max(x, 0)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func shiftDown(in *input.State) bool { return ui.Held(in, input.KeyLeftShift, input.KeyRightShift) }
