package inspector

import (
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// Sizes, in points.
const (
	formWidth             = 320
	margin, gap           = 8, 4
	titleHeight           = 36
	labelWidth, unitWidth = 112, 38
	indentWidth           = 10
	scrollbarWidth        = 12
)

// layout places the parts of a panel: a header, some rows beside a scroll bar, and a footer.
type layout struct {
	corner                geom.Vec2
	width, header, footer float64
	rows                  int
}

// capacity returns how many rows fit. Pens do not clip, so a list scrolls by whole rows.
func (l layout) capacity(area geom.Rect) int {
	return max(1, int((area.Size().Y-2*margin-l.header-l.footer)/ui.RowHeight))
}

func (l layout) panelBox() geom.Rect {
	return ui.Box(l.corner.X, l.corner.Y, l.width, l.header+float64(l.rows)*ui.RowHeight+l.footer)
}

// strip returns a band across the panel, inside its padding.
func (l layout) strip(top, height float64) geom.Rect {
	return ui.Box(l.corner.X+ui.Padding, top, l.width-ui.Padding-scrollbarWidth, height)
}

func (l layout) titleBox() geom.Rect  { return l.strip(l.corner.Y+7, ui.RowHeight) }
func (l layout) footerBox() geom.Rect { return l.strip(l.trackBox().Max.Y+6, ui.RowHeight+2) }

func (l layout) rowBox(row int) geom.Rect {
	return l.strip(l.corner.Y+l.header+float64(row)*ui.RowHeight, ui.RowHeight)
}

func (l layout) trackBox() geom.Rect {
	return ui.Box(l.corner.X+l.width-scrollbarWidth, l.corner.Y+l.header, scrollbarWidth, float64(l.rows)*ui.RowHeight)
}

// thumbLength is that of the scroll bar's thumb, when a share of the list is shown.
func (l layout) thumbLength(shown float64) float64 {
	const shortest = 18
	return max(shortest, shown*l.trackBox().Size().Y)
}

// scrolledAt returns how far the list is scrolled, from 0 to 1, with the thumb's middle at the cursor.
func (l layout) scrolledAt(cursor geom.Vec2, shown float64) float64 {
	track, thumb := l.trackBox(), l.thumbLength(shown)
	return (cursor.Y - track.Min.Y - thumb/2) / max(1, track.Size().Y-thumb)
}
