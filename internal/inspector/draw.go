package inspector

import (
	"cmp"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// inset is the room, in points, between a cell's edge and its text.
const inset = 5

// Draw draws the panel, and the selected entity's outline, into the next picture. Call it
// once a frame from serial code; in the Mirror phase it shows that very frame's values.
func (p *Inspector) Draw() {
	if !p.isOpen() {
		return
	}
	p.refresh()
	p.drawOutline()
	p.painter.Panel(p.panelBox())
	for r, box := range p.visible() {
		p.drawRow(r, box)
	}
	p.drawScrollbar()
	if p.line.isCommand() {
		p.drawLine(p.footerBox())
	}
	p.drawStatus()
}

func (p *Inspector) drawRow(r row, box geom.Rect) {
	if r.heading {
		p.painter.Fill(ui.Box(box.Min.X-gap, box.Min.Y+1, box.Size().X+gap, ui.RowHeight-2), ui.Raised)
	}
	if r.label != "" {
		indent := float64(r.indent) * indentWidth
		label := ui.Box(box.Min.X+indent, box.Min.Y, labelWidth-indent-gap, ui.RowHeight)
		p.painter.Label(label, r.label, ui.Style{Color: cmp.Or(r.labelColor, ui.Dim)})
	}
	if r.unit != "" {
		p.painter.Label(ui.Box(box.Max.X-unitWidth+gap, box.Min.Y, unitWidth-gap, ui.RowHeight), r.unit, ui.Style{Color: ui.Faint})
	}
	for c, place := range r.placed(box) {
		p.drawCell(c, place)
	}
}

func (p *Inspector) drawCell(c *cell, box geom.Rect) {
	paint := p.painter
	hovered := p.wantsPointer && box.Contains(paint.Cursor(&p.input))
	icon := ui.Dim
	if hovered {
		icon = ui.Text
	}
	switch c.kind {
	case plainCell:
		paint.Label(padded(box, inset, 0), c.text, ui.Style{Color: c.color})
	case titleCell:
		paint.Label(box, c.text, ui.Style{Large: true})
	case textCell, numberCell:
		p.drawValue(c, box, hovered)
	case choiceCell:
		paint.Fill(box, either(hovered, ui.Hovered, ui.Raised))
		paint.Label(padded(box, inset, iconWidth), c.text, ui.Style{})
		p.drawChevron(geom.V(box.Max.X-iconWidth/2, box.Center().Y), false, icon)
	case flagCell:
		p.drawFlag(c.on, box.Center(), hovered)
	case linkCell:
		if hovered && c.click != nil {
			paint.Fill(box, ui.Raised)
		}
		paint.Label(padded(box, inset, 0), c.text, ui.Style{Color: c.color})
	case buttonCell:
		paint.Button(box, c.text, c.on, &p.input)
	case foldCell:
		p.drawChevron(geom.V(box.Min.X+inset, box.Center().Y), c.on, icon)
		paint.Label(padded(box, 3*inset, 0), c.text, ui.Style{})
	case arrowCell:
		p.drawChevron(box.Center(), false, either(hovered, ui.Text, ui.Accent))
	case crossCell:
		for _, arm := range [...]geom.Vec2{{X: 3, Y: 3}, {X: 3, Y: -3}} {
			paint.Line(box.Center().Sub(arm), box.Center().Add(arm), either(hovered, ui.Bad, ui.Faint))
		}
	}
}

func (p *Inspector) drawValue(c *cell, box geom.Rect, hovered bool) {
	if p.line.open && p.line.path == c.path {
		p.drawLine(box)
		return
	}
	p.painter.Fill(box, ui.Well)
	if dragged := p.drag.path == c.path; dragged || hovered {
		p.painter.Outline(box, either(dragged, ui.Accent, ui.Faint))
	}
	if c.swatch != (render.Color{}) {
		v := c.swatch.NRGBA()
		p.painter.Fill(ui.Box(box.Max.X-31, box.Min.Y+3, 28, box.Size().Y-6), ui.Color(v.R)<<16|ui.Color(v.G)<<8|ui.Color(v.B))
	}
	p.painter.Label(padded(box, inset, 2), c.text, ui.Style{Mono: c.kind == textCell})
}

// drawLine draws the text being typed, or as much round the caret as fits.
func (p *Inspector) drawLine(box geom.Rect) {
	paint, l := p.painter, &p.line
	paint.Fill(box, ui.Well)
	paint.Outline(box, either(p.problem != "", ui.Bad, ui.Accent))
	inner := padded(box, inset, inset)
	fits := max(1, int(inner.Size().X/ui.MonoAdvance))
	first := max(0, l.caret-fits)
	shown := l.text[first:min(len(l.text), first+fits)]
	top, height := box.Center().Y-7, 14.0
	if l.selected && len(shown) > 0 {
		paint.Fill(ui.Box(inner.Min.X-1, top, float64(len(shown))*ui.MonoAdvance+2, height), selectionColor)
	} else {
		paint.Fill(ui.Box(inner.Min.X+float64(l.caret-first)*ui.MonoAdvance, top, 1, height), ui.Text)
	}
	paint.Label(padded(box, inset, 0), strings.NewReplacer("\n", "¶", "\t", " ").Replace(string(shown)), ui.Style{Mono: true})
}

const selectionColor ui.Color = 0x27507f

func (p *Inspector) drawFlag(on bool, center geom.Vec2, hovered bool) {
	box := geom.RectAround(center, geom.V(14, 14))
	if !on {
		p.painter.Fill(box, ui.Well)
		p.painter.Outline(box, either(hovered, ui.Text, ui.Faint))
		return
	}
	p.painter.Fill(box, ui.Accent)
	corner := center.Add(geom.V(-1, 3))
	p.painter.Line(center.Add(geom.V(-3.5, 0.5)), corner, ui.Well)
	p.painter.Line(corner, center.Add(geom.V(3.5, -3)), ui.Well)
}

func (p *Inspector) drawChevron(center geom.Vec2, down bool, color ui.Color) {
	ahead := geom.V(1.75, 0)
	if down {
		ahead = ahead.Perp()
	}
	for _, side := range [...]float64{-2, 2} {
		p.painter.Line(center.Sub(ahead).Add(ahead.Perp().Mul(side)), center.Add(ahead), color)
	}
}

func (p *Inspector) drawScrollbar() {
	total, shown := float64(len(p.rows)), float64(p.rowsShown())
	if total <= shown {
		return
	}
	track := p.trackBox()
	thumb := ui.Box(track.Center().X-2, track.Min.Y+track.Size().Y*float64(int(p.scroll))/total, 4, track.Size().Y*shown/total)
	p.painter.Fill(thumb, either(p.drag.scrollbar, ui.Accent, ui.Hovered))
}

// drawStatus writes, in two lines at most, why an edit was refused or else what can be done.
func (p *Inspector) drawStatus() {
	text, style := "Click a value to type it, or drag a number.\nType / to find an entity or set a field.", ui.Style{Color: ui.Faint}
	switch {
	case p.problem != "":
		text, style.Color = p.problem, ui.Bad
	case p.line.isCommand():
		text = "An entity's name, or field=value.\nFor example, crate:friction=0.9"
	case p.line.open:
		text = "Enter applies, Tab moves on, Escape cancels."
	}
	const lineHeight = 15
	box := p.strip(p.footerBox().Max.Y+gap, lineHeight)
	first, rest := p.breakLine(text, box.Size().X, style)
	p.painter.Label(box, first, style)
	p.painter.Label(p.strip(box.Max.Y, lineHeight), rest, style)
}

// breakLine cuts text at its first line end, or else after the last word that fits.
func (p *Inspector) breakLine(text string, width float64, style ui.Style) (first, rest string) {
	if first, rest, found := strings.Cut(text, "\n"); found {
		return first, rest
	}
	fitted := p.painter.Fit(text, width, style)
	if space := strings.LastIndexByte(fitted, ' '); fitted != text && space > 0 {
		return text[:space], text[space+1:]
	}
	return text, ""
}

func padded(box geom.Rect, left, right float64) geom.Rect {
	box.Min.X, box.Max.X = box.Min.X+left, box.Max.X-right
	return box
}

func either(first bool, a, b ui.Color) ui.Color {
	if first {
		return a
	}
	return b
}
