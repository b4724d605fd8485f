package inspector

import (
	"fmt"
	"iter"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// row is one line of the panel.
type row struct {
	heading     bool
	label, unit string // without a label, the cells take the whole width
	labelColor  ui.Color
	indent      int
	cells       []cell
}

type cellKind uint8

const (
	plainCell  cellKind = iota // cannot be edited
	textCell                   // click to type
	numberCell                 // click to type, or drag
	flagCell
	choiceCell
	linkCell
	buttonCell
	foldCell
	crossCell
	arrowCell
	titleCell
)

// cell is one value or control in a row.
type cell struct {
	kind  cellKind
	path  string // such as "Collider.Friction"; it names the cell from frame to frame
	text  string
	exact string // the text that typing starts from
	color ui.Color
	width float64 // if 0, a share of what the row's other cells leave
	on    bool    // a flag is set, a section is open or a button is lit

	swatch render.Color
	number number

	set   func(text string) error
	click func() error
	back  func() error // for the right button
}

// number is what dragging needs to know of a numberCell.
type number struct {
	value           float64
	whole, unsigned bool
}

// iconWidth is that of a cell which holds only an icon or a tick box.
const iconWidth = 18

func (c *cell) takesTyping() bool { return c.kind == textCell || c.kind == numberCell }

// assign sets the cell from text, and names it in the error.
func (c *cell) assign(text string) error {
	if err := c.set(text); err != nil {
		return fmt.Errorf("%s: %w", c.path, err)
	}
	return nil
}

// placed yields a row's cells, each with its place in the row's box.
func (r row) placed(box geom.Rect) iter.Seq2[*cell, geom.Rect] {
	left, right := box.Min.X+float64(r.indent)*indentWidth, box.Max.X
	if r.label != "" {
		left = box.Min.X + labelWidth
	}
	if r.hasUnitColumn() {
		right -= unitWidth
	}
	spare, sharing := right-left+gap, 0.0
	for _, c := range r.cells {
		spare -= c.width + gap
		if c.width == 0 {
			sharing++
		}
	}
	return func(yield func(*cell, geom.Rect) bool) {
		x := left
		for i := range r.cells {
			width := r.cells[i].width
			if width == 0 {
				width = spare / sharing
			}
			if !yield(&r.cells[i], ui.Box(x, box.Min.Y+2, width, box.Size().Y-4)) {
				return
			}
			x += width + gap
		}
	}
}

// hasUnitColumn keeps all numbers in line, whether or not they have a unit.
func (r row) hasUnitColumn() bool {
	return r.unit != "" || len(r.cells) > 0 && r.cells[0].kind == numberCell
}

// always adapts an action that cannot fail.
func always(action func()) func() error {
	return func() error {
		action()
		return nil
	}
}

func plain(text string, color ui.Color) cell { return cell{text: text, color: color} }

// derivedMark is for the heading of what Tandem computes.
func derivedMark() cell { return cell{text: "derived", color: ui.Faint, width: 54} }

func button(path, text string, action func()) cell {
	return cell{kind: buttonCell, path: path, text: text, click: always(action)}
}

func cross(path string, click func() error) cell {
	return cell{kind: crossCell, path: path, width: iconWidth, click: click}
}

func textual(path, text string, set func(string) error) cell {
	return cell{kind: textCell, path: path, text: text, exact: text, set: set}
}

func flag(path string, on bool, set func(bool) error) cell {
	c := cell{kind: flagCell, path: path, on: on, width: iconWidth, text: fmt.Sprint(on)}
	c.click = func() error { return set(!on) }
	c.set = func(text string) error {
		if text != "true" && text != "false" {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		if text == c.text {
			return nil
		}
		return set(!on)
	}
	return c
}

// toggle is a flag that cannot refuse.
func toggle(path string, on bool, set func(bool)) cell {
	return flag(path, on, func(on bool) error {
		set(on)
		return nil
	})
}
