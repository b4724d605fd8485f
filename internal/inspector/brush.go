package inspector

import (
	"unicode/utf8"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/ui"
)

// inset is the room, in points, between a cell's edge and its text.
const inset = 5

const selectionColor ui.Color = 0x27507f

// brush draws the widgets that both panels have.
type brush struct {
	ui.Painter
	cursor   geom.Vec2
	pointing bool // the panel has the pointer
}

// of returns the brush for one panel.
func (b brush) of(g grab) brush {
	b.pointing = g.pointing
	return b
}

func (b brush) hovers(box geom.Rect) bool { return b.pointing && box.Contains(b.cursor) }

// typed draws the text being typed, or as much round the caret as fits.
func (b brush) typed(box geom.Rect, l *line) {
	fits := max(1, int(box.Size().X/ui.MonoAdvance))
	first := max(0, l.caret-fits)
	shown := l.text[first:min(len(l.text), first+fits)]
	top, height := box.Center().Y-7, 14.0
	if l.selected && len(shown) > 0 {
		b.Fill(ui.Box(box.Min.X-1, top, float64(len(shown))*ui.MonoAdvance+2, height), selectionColor)
	} else {
		b.Fill(ui.Box(box.Min.X+float64(l.caret-first)*ui.MonoAdvance, top, 1, height), ui.Text)
	}
	text := make([]byte, 0, 128)
	for _, r := range shown {
		switch r {
		case '\n':
			r = '¶'
		case '\t':
			r = ' '
		}
		text = utf8.AppendRune(text, r)
	}
	b.Pen.TextBytes(text, geom.V(box.Min.X, box.Center().Y).Mul(b.Scale), b.TextStyle(ui.Style{Mono: true}))
}

func (b brush) tickBox(box geom.Rect, on bool) {
	center := box.Center()
	square := geom.RectAround(center, geom.V(14, 14))
	if !on {
		b.Fill(square, ui.Well)
		b.Outline(square, either(b.hovers(box), ui.Text, ui.Faint))
		return
	}
	b.Fill(square, ui.Accent)
	corner := center.Add(geom.V(-1, 3))
	b.Line(center.Add(geom.V(-3.5, 0.5)), corner, ui.Well)
	b.Line(corner, center.Add(geom.V(3.5, -3)), ui.Well)
}

func (b brush) chevron(center geom.Vec2, down bool, color ui.Color) {
	ahead := geom.V(1.75, 0)
	if down {
		ahead = ahead.Perp()
	}
	for _, side := range [...]float64{-2, 2} {
		b.Line(center.Sub(ahead).Add(ahead.Perp().Mul(side)), center.Add(ahead), color)
	}
}

func (b brush) cross(box geom.Rect) {
	for _, arm := range [...]geom.Vec2{{X: 3, Y: 3}, {X: 3, Y: -3}} {
		b.Line(box.Center().Sub(arm), box.Center().Add(arm), either(b.hovers(box), ui.Bad, ui.Faint))
	}
}

// scrollbar is for a list of which a share is shown. Both numbers go from 0 to 1.
func (b brush) scrollbar(l layout, scrolled, shown float64, held bool) {
	if track, thumb := l.trackBox(), l.thumbLength(shown); shown < 1 {
		b.Fill(ui.Box(track.Center().X-2, track.Min.Y+scrolled*(track.Size().Y-thumb), 4, thumb), either(held, ui.Accent, ui.Hovered))
	}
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
