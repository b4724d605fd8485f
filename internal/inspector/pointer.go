package inspector

import (
	"math"
	"strconv"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

const (
	rowsPerNotch = 3
	// scrubSlack is how many points a press on a number may stray and still be a click.
	scrubSlack = 3
	// pointsPerWhole is how far to drag a whole number for each 1.
	pointsPerWhole = 8
)

// drag is what the mouse has held since a button went down.
type drag struct {
	inside, outside bool // where it began
	scrollbar       bool

	path      string // of the number pressed, if any
	number    number // as it was then
	x         float64
	scrubbing bool
	travelled float64 // points, of which those with Shift down count for a tenth
}

// takePointer acts on the mouse, and reports whether it was the panel's.
func (p *Inspector) takePointer(in *input.State) bool {
	cursor := p.painter.Cursor(in)
	over := p.isOpen() && p.panelBox().Contains(cursor)
	held := p.drag.inside || p.drag.outside
	if !held && anyButton(in.Pressed) {
		p.drag = drag{inside: over, outside: !over}
		p.press(in, cursor, over)
	}
	mine := p.drag.inside || over && !p.drag.outside
	if mine {
		p.scrollTo(p.scroll - rowsPerNotch*in.Scroll().Y)
	}
	switch {
	case p.drag.scrollbar:
		track := p.trackBox()
		p.scrollTo((cursor.Y-track.Min.Y)/track.Size().Y*float64(len(p.rows)) - float64(p.rowsShown())/2)
	case p.drag.path != "":
		p.scrub(in, cursor)
	}
	if !anyButton(in.Down) {
		p.drag = drag{}
	}
	return mine
}

func anyButton(is func(input.Key) bool) bool {
	return is(input.MouseLeft) || is(input.MouseRight) || is(input.MouseMiddle)
}

func (p *Inspector) press(in *input.State, cursor geom.Vec2, over bool) {
	p.refresh()
	if !over {
		p.leaveLine()
		return
	}
	if c := p.cellAt(cursor); p.line.open && c != nil && c.path == p.line.path {
		return
	}
	if !p.leaveLine() || !p.isOpen() {
		return
	}
	c, left := p.cellAt(cursor), in.Pressed(input.MouseLeft)
	switch {
	case c == nil:
		p.drag.scrollbar = left && len(p.rows) > p.rowsShown() && p.trackBox().Contains(cursor)
	case !left:
		if c.back != nil && in.Pressed(input.MouseRight) {
			p.report(c.back())
		}
	case c.kind == numberCell:
		p.drag.path, p.drag.number, p.drag.x = c.path, c.number, cursor.X
	case c.kind == textCell:
		p.startTyping(c)
	case c.click != nil:
		p.report(c.click())
	}
	p.refresh()
}

// scrub changes the pressed number as the cursor moves sideways. If it never does, the press was a click.
func (p *Inspector) scrub(in *input.State, cursor geom.Vec2) {
	p.refresh()
	d := &p.drag
	_, c := p.find(d.path)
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
		p.report(c.assign(d.number.after(d.travelled)))
	case !in.Down(input.MouseLeft):
		p.startTyping(c)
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

func shiftDown(in *input.State) bool {
	return in.Down(input.KeyLeftShift) || in.Down(input.KeyRightShift)
}
