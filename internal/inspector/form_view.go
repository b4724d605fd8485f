package inspector

import (
	"cmp"
	"math"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// formView draws the form, and what is being edited in it.
type formView struct {
	brush
	editor *editor
}

func (v formView) draw() {
	f, l := v.editor.form, v.editor.form.layout()
	v.Panel(l.panelBox())
	for r, box := range f.visible() {
		v.drawRow(r, box)
	}
	if hidden := len(f.rows) - l.rows; hidden > 0 {
		v.scrollbar(l, math.Floor(f.scroll)/float64(hidden), float64(l.rows)/float64(len(f.rows)), v.editor.grab.scrollbar)
	}
	if v.editor.line.isCommand() {
		v.drawLine(l.footerBox())
	}
	v.drawStatus(l)
}

func (v formView) drawRow(r row, box geom.Rect) {
	if r.heading {
		v.Fill(ui.Box(box.Min.X-gap, box.Min.Y+1, box.Size().X+gap, ui.RowHeight-2), ui.Raised)
	}
	if r.label != "" {
		indent := float64(r.indent) * indentWidth
		label := ui.Box(box.Min.X+indent, box.Min.Y, labelWidth-indent-gap, ui.RowHeight)
		v.Label(label, r.label, ui.Style{Color: cmp.Or(r.labelColor, ui.Dim)})
	}
	if r.unit != "" {
		v.Label(ui.Box(box.Max.X-unitWidth+gap, box.Min.Y, unitWidth-gap, ui.RowHeight), r.unit, ui.Style{Color: ui.Faint})
	}
	for c, place := range r.placed(box) {
		v.drawCell(c, place)
	}
}

func (v formView) drawCell(c *cell, box geom.Rect) {
	hovered := v.hovers(box)
	icon := either(hovered, ui.Text, ui.Dim)
	switch c.kind {
	case plainCell:
		v.Label(padded(box, inset, 0), c.text, ui.Style{Color: c.color})
	case titleCell:
		v.Label(box, c.text, ui.Style{Large: true})
	case textCell, numberCell:
		v.drawValue(c, box, hovered)
	case choiceCell:
		v.Fill(box, either(hovered, ui.Hovered, ui.Raised))
		v.Label(padded(box, inset, iconWidth), c.text, ui.Style{})
		v.chevron(geom.V(box.Max.X-iconWidth/2, box.Center().Y), false, icon)
	case flagCell:
		v.tickBox(box, c.on)
	case linkCell:
		if hovered && c.click != nil {
			v.Fill(box, ui.Raised)
		}
		v.Label(padded(box, inset, 0), c.text, ui.Style{Color: c.color})
	case buttonCell:
		v.Button(box, c.text, c.on, hovered)
	case foldCell:
		v.chevron(geom.V(box.Min.X+inset, box.Center().Y), c.on, icon)
		v.Label(padded(box, 3*inset, 0), c.text, ui.Style{})
	case arrowCell:
		v.chevron(box.Center(), false, either(hovered, ui.Text, ui.Accent))
	case crossCell:
		v.cross(box)
	}
}

func (v formView) drawValue(c *cell, box geom.Rect, hovered bool) {
	if v.editor.line.open && v.editor.line.path == c.path {
		v.drawLine(box)
		return
	}
	v.Fill(box, ui.Well)
	if dragged := v.editor.drag.path == c.path; dragged || hovered {
		v.Outline(box, either(dragged, ui.Accent, ui.Faint))
	}
	if c.swatch != (render.Color{}) {
		rgb := c.swatch.NRGBA()
		v.Fill(ui.Box(box.Max.X-31, box.Min.Y+3, 28, box.Size().Y-6), ui.Color(rgb.R)<<16|ui.Color(rgb.G)<<8|ui.Color(rgb.B))
	}
	v.Label(padded(box, inset, 2), c.text, ui.Style{Mono: c.kind == textCell})
}

func (v formView) drawLine(box geom.Rect) {
	v.Fill(box, ui.Well)
	v.Outline(box, either(v.editor.problem != "", ui.Bad, ui.Accent))
	v.typed(padded(box, inset, inset), &v.editor.line)
}

// drawStatus writes, in two lines at most, why an edit was refused or else what can be done.
func (v formView) drawStatus(l layout) {
	text, style := "Click a value to type it, or drag a number.\nType / to find an entity or set a field.", ui.Style{Color: ui.Faint}
	switch {
	case v.editor.problem != "":
		text, style.Color = v.editor.problem, ui.Bad
	case v.editor.line.isCommand():
		text = "An entity's name, or field=value.\nFor example, crate:friction=0.9"
	case v.editor.line.open:
		text = "Enter applies, Tab moves on, Escape cancels."
	}
	const lineHeight = 15
	box := l.strip(l.footerBox().Max.Y+gap, lineHeight)
	first, rest := v.breakLine(text, box.Size().X, style)
	v.Label(box, first, style)
	v.Label(l.strip(box.Max.Y, lineHeight), rest, style)
}

// breakLine cuts text at its first line end, or else after the last word that fits.
func (v formView) breakLine(text string, width float64, style ui.Style) (first, rest string) {
	if first, rest, found := strings.Cut(text, "\n"); found {
		return first, rest
	}
	fitted := v.Fit(text, width, style)
	if space := strings.LastIndexByte(fitted, ' '); fitted != text && space > 0 {
		return text[:space], text[space+1:]
	}
	return text, ""
}
