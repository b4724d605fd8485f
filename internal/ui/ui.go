// Package ui draws the sandbox's panels, labels and buttons in one style.
//
// Everything is measured in points from the top left of the picture. A point is
// [Painter.Scale] pixels, so a layout looks the same on a HiDPI display.
package ui

import (
	"math"
	"sort"
	"unicode/utf8"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// Color is 0xrrggbb.
type Color uint32

// The palette.
const (
	Background Color = 0x171a22 // of a panel
	Well       Color = 0x0e1016 // behind a value that can be edited
	Raised     Color = 0x262b38 // a button or a heading
	Hovered    Color = 0x353c4e
	Border     Color = 0x323848
	Text       Color = 0xe6e9ef
	Dim        Color = 0x9aa3b5
	Faint      Color = 0x6c7589
	Accent     Color = 0x5aa9ff
	Good       Color = 0x6bd98f
	Warning    Color = 0xf2c14c
	Bad        Color = 0xff6b6b
)

// Sizes, in points.
const (
	TextSize  = 12
	RowHeight = 22
	Padding   = 10
	// MonoAdvance is the width of a character in a [Style] with Mono set.
	MonoAdvance = 0.6 * TextSize

	corner = 3
)

// Style says how a label is written. The zero Style is plain text, aligned left.
type Style struct {
	Color Color
	Mono  bool
	Large bool // for a title
	Align render.Align
}

// Painter draws widgets with a screen pen.
type Painter struct {
	Pen   render.Pen
	Scale float64 // pixels for each point
}

// Box returns the rectangle with a top left corner and a size.
func Box(x, y, width, height float64) geom.Rect {
	return geom.Rect{Min: geom.V(x, y), Max: geom.V(x+width, y+height)}
}

// Cursor returns where the cursor is, in points.
func (p Painter) Cursor(in *input.State) geom.Vec2 { return in.Cursor().Mul(1 / p.Scale) }

// Panel draws the background for a group of widgets.
func (p Painter) Panel(r geom.Rect) {
	ink := render.Ink{Color: render.Hex(uint32(Background)), Corner: 2 * corner * p.Scale}
	p.Pen.Rect(p.pixels(r), ink)
	ink.Color, ink.Width = render.Hex(uint32(Border)), p.hairline()
	p.Pen.Rect(p.pixels(r), ink)
}

// Fill draws a box with slightly rounded corners.
func (p Painter) Fill(r geom.Rect, c Color) {
	p.Pen.Rect(p.pixels(r), render.Ink{Color: render.Hex(uint32(c)), Corner: corner * p.Scale})
}

// Outline draws the border of the box that [Painter.Fill] draws.
func (p Painter) Outline(r geom.Rect, c Color) {
	p.Pen.Rect(p.pixels(r), render.Ink{Color: render.Hex(uint32(c)), Corner: corner * p.Scale, Width: p.hairline()})
}

// Line draws a stroke of an icon.
func (p Painter) Line(from, to geom.Vec2, c Color) {
	p.Pen.Line(from.Mul(p.Scale), to.Mul(p.Scale), render.Ink{Color: render.Hex(uint32(c)), Width: 1.5 * p.Scale})
}

// Label writes one line in the middle of r's height, cut short with an ellipsis if it is wider than r.
func (p Painter) Label(r geom.Rect, text string, s Style) {
	at := geom.V(r.Min.X, r.Center().Y)
	switch s.Align {
	case render.AlignCenter:
		at.X = r.Center().X
	case render.AlignRight:
		at.X = r.Max.X
	}
	if kept := p.fitting(text, r.Size().X, s); len(kept) < len(text) {
		var buffer [128]byte
		p.Pen.TextBytes(append(append(buffer[:0], kept...), ellipsis...), at.Mul(p.Scale), p.TextStyle(s))
		return
	}
	p.Pen.Text(text, at.Mul(p.Scale), p.TextStyle(s))
}

// Button draws a button, lit if on.
func (p Painter) Button(r geom.Rect, text string, on, hovered bool) {
	face, ink := Raised, Text
	if on {
		face, ink = Accent, Well
	} else if hovered {
		face = Hovered
	}
	p.Fill(r, face)
	p.Label(r, text, Style{Color: ink, Align: render.AlignCenter})
}

// Width returns how wide a label's text is.
func (p Painter) Width(text string, s Style) float64 {
	return p.Pen.Measure(text, p.TextStyle(s)).X / p.Scale
}

// TextStyle returns the pen's form of a style, in pixels.
func (p Painter) TextStyle(s Style) render.TextStyle {
	if s.Color == 0 {
		s.Color = Text
	}
	style := render.TextStyle{Size: TextSize * p.Scale, Color: render.Hex(uint32(s.Color)), Align: s.Align, Anchor: render.AnchorMiddle}
	if s.Large {
		style.Size *= 1.25
	}
	if s.Mono {
		style.Font = render.FontMono
	}
	return style
}

// Fit returns text, or as much of its first line as fits in a width and an ellipsis.
func (p Painter) Fit(text string, width float64, s Style) string {
	if kept := p.fitting(text, width, s); len(kept) < len(text) {
		return kept + ellipsis
	}
	return text
}

const ellipsis = "…"

// fitting is Fit without the ellipsis, and allocates nothing.
func (p Painter) fitting(text string, width float64, s Style) string {
	const narrowestGlyph = TextSize / 5.0
	kept := text
	for i, r := range text {
		// The second test bounds the measuring, however long the text is.
		if r == '\n' || float64(i) > 4*width/narrowestGlyph {
			kept = text[:i]
			break
		}
	}
	if len(kept) == len(text) && p.Width(text, s) <= width+0.5 {
		return text
	}
	upTo := func(n int) string {
		for n > 0 && n < len(kept) && !utf8.RuneStart(kept[n]) {
			n--
		}
		return kept[:n]
	}
	width -= p.Width(ellipsis, s)
	return upTo(sort.Search(len(kept), func(n int) bool { return p.Width(upTo(n+1), s) > width }))
}

// pixels puts a rectangle's edges on those of pixels, so that it is crisp at any scale.
func (p Painter) pixels(r geom.Rect) geom.Rect {
	snap := func(v geom.Vec2) geom.Vec2 { return geom.V(math.Round(v.X*p.Scale), math.Round(v.Y*p.Scale)) }
	return geom.Rect{Min: snap(r.Min), Max: snap(r.Max)}
}

func (p Painter) hairline() float64 { return max(1, math.Floor(p.Scale)) }

// Held reports whether any of the keys was down at some time in the frame. In a slow frame
// a modifier is up again before the key that was struck with it is read.
func Held(in *input.State, keys ...input.Key) bool {
	for _, key := range keys {
		if in.Down(key) || in.Released(key) {
			return true
		}
	}
	return false
}
