package inspector

import (
	"iter"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/ui"
)

// Sizes, in points.
const (
	margin, gap                = 8, 4
	headerHeight, footerHeight = 36, 72
	labelWidth, unitWidth      = 112, 38
	indentWidth                = 10
	scrollbarWidth             = 12
)

// rowsShown returns how many rows fit. Pens do not clip, so the list scrolls by whole rows.
func (p *Inspector) rowsShown() int {
	room := p.area.Size().Y - 2*margin - headerHeight - footerHeight
	return min(len(p.rows), max(1, int(room/ui.RowHeight)))
}

func (p *Inspector) scrollTo(row float64) {
	p.scroll = max(0, min(row, float64(len(p.rows)-p.rowsShown())))
}

// reveal scrolls to the row of any of the paths, if it is out of sight.
func (p *Inspector) reveal(paths ...string) {
	for _, path := range paths {
		if i, c := p.find(path); c != nil && (i < int(p.scroll) || i >= int(p.scroll)+p.rowsShown()) {
			p.scrollTo(float64(i))
		}
	}
}

func (p *Inspector) panelBox() geom.Rect {
	height := headerHeight + float64(p.rowsShown())*ui.RowHeight + footerHeight
	return ui.Box(max(p.area.Min.X, p.area.Max.X-margin-Width), p.area.Min.Y+margin, Width, height)
}

// strip returns a band across the panel, inside its padding.
func (p *Inspector) strip(top, height float64) geom.Rect {
	return ui.Box(p.panelBox().Min.X+ui.Padding, top, Width-ui.Padding-scrollbarWidth, height)
}

func (p *Inspector) trackBox() geom.Rect {
	panel := p.panelBox()
	return ui.Box(panel.Max.X-scrollbarWidth, panel.Min.Y+headerHeight, scrollbarWidth, float64(p.rowsShown())*ui.RowHeight)
}

func (p *Inspector) headerBox() geom.Rect { return p.strip(p.panelBox().Min.Y+7, ui.RowHeight) }
func (p *Inspector) footerBox() geom.Rect { return p.strip(p.trackBox().Max.Y+6, ui.RowHeight+2) }

// visible yields the header, the rows in sight and the footer, each with its place.
func (p *Inspector) visible() iter.Seq2[row, geom.Rect] {
	return func(yield func(row, geom.Rect) bool) {
		if !yield(p.header(), p.headerBox()) {
			return
		}
		top, first := p.trackBox().Min.Y, int(p.scroll)
		for i, r := range p.rows[first : first+p.rowsShown()] {
			if !yield(r, p.strip(top+float64(i)*ui.RowHeight, ui.RowHeight)) {
				return
			}
		}
		if !p.line.isCommand() {
			yield(p.footer(), p.footerBox())
		}
	}
}

func (p *Inspector) header() row {
	title := "Inspector"
	if p.world.Alive(p.selected) {
		title = p.title(p.selected)
	}
	mode := func(name string, mode schedule.Mode) cell {
		c := button("mode "+name, name, func() { schedule.SetMode(p.world, mode) })
		c.on, c.width = schedule.ModeOf(p.world) == mode, 44
		return c
	}
	closer := cross("close", always(func() {
		p.line = line{}
		p.show(ecs.Entity{})
	}))
	return row{cells: []cell{{kind: titleCell, text: title}, mode("Play", schedule.Play), mode("Edit", schedule.Edit), closer}}
}

func (p *Inspector) footer() row {
	text := "Add component"
	if p.adding {
		text = "Back"
	}
	return row{cells: []cell{button("add", text, func() { p.adding, p.scroll = !p.adding, 0 })}}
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

// cellAt returns the cell under a point, or nil.
func (p *Inspector) cellAt(point geom.Vec2) *cell {
	for r, box := range p.visible() {
		for c, place := range r.placed(box) {
			if place.Grow(1).Contains(point) {
				return c
			}
		}
	}
	return nil
}
