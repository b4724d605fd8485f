package typeset

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/tandem2d/tandem/ecs/geom"
)

const spacesPerTab = 4

// Options say how text is laid out.
type Options struct {
	// Wrap, if above 0, is the width at which lines break.
	Wrap float64
	// Spacing multiplies the font's distance between lines.
	Spacing float64
	// Across and Down are the shares of a line's width and of the block's height
	// that lie left of and above the origin.
	Across, Down float64
	// OnBaseline puts the first baseline through the origin, in place of Down.
	OnBaseline bool
}

// Placed is a glyph with ink, and the place of its origin.
type Placed struct {
	*Glyph
	At geom.Vec2

	along float64 // from the start of its line
}

// Layout is text set in lines. It keeps its memory from one Set to the next.
type Layout struct {
	Glyphs []Placed
	// Box holds the lines, at their full height and with their spaces.
	Box geom.Rect

	widest float64
	lines  int
}

// Set lays out UTF-8 text.
func (l *Layout) Set(face *Face, text []byte, o Options) {
	l.Glyphs, l.widest, l.lines = l.Glyphs[:0], 0, 0
	leading := face.lineHeight * o.Spacing
	for more := true; more; l.lines++ {
		first := len(l.Glyphs)
		var width float64
		width, text, more = l.setLine(face, text, o.Wrap)
		l.widest = max(l.widest, width)
		l.shift(first, geom.V(-o.Across*width, -leading*float64(l.lines)))
	}
	height := face.ascent + face.descent + leading*float64(l.lines-1)
	top := o.Down * height
	if o.OnBaseline {
		top = face.ascent
	}
	l.shift(0, geom.V(0, top-face.ascent))
	l.Box = geom.Rect{Min: geom.V(-o.Across*l.widest, top-height), Max: geom.V((1-o.Across)*l.widest, top)}
}

func (l *Layout) shift(first int, by geom.Vec2) {
	for i := first; i < len(l.Glyphs); i++ {
		l.Glyphs[i].At = l.Glyphs[i].At.Add(by)
	}
}

// lineBreak is a place where a line can end.
type lineBreak struct {
	glyphs int
	width  float64
	rest   []byte
}

// setLine places one line from x = 0, and says whether another follows. It wraps
// between words, and within one only if that has the line to itself.
func (l *Layout) setLine(face *Face, text []byte, wrap float64) (width float64, rest []byte, more bool) {
	const slack = 1e-9 // so that text fits in the width that it was measured to have
	var previous *Glyph
	var x, wordEnd float64
	var last lineBreak
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '\n':
			return x, text[size:], true
		case r == ' ' || r == '\t':
			x, previous = afterSpace(x, face.glyph(' ').advance, r), nil
			last = lineBreak{len(l.Glyphs), wordEnd, text[size:]}
		case !invisible(r):
			g := face.glyph(r)
			at := x + kerning(previous, g)
			if wrap > 0 && at+g.advance > wrap+slack && wordEnd > 0 {
				if last.width == 0 {
					return wordEnd, text, true
				}
				l.Glyphs = l.Glyphs[:last.glyphs]
				return last.width, last.rest, true
			}
			if !g.blank {
				l.Glyphs = append(l.Glyphs, Placed{g, geom.V(at, 0), at})
			}
			x, wordEnd, previous = at+g.advance, at+g.advance, g
		}
		text = text[size:]
	}
	return x, nil, false
}

func afterSpace(x, space float64, r rune) float64 {
	if r == ' ' || space <= 0 {
		return x + space
	}
	stop := spacesPerTab * space
	return stop * (math.Floor((x+space/2)/stop) + 1)
}

// invisible reports whether r only says how to treat its neighbours.
func invisible(r rune) bool {
	return r == '\r' || r >= utf8.RuneSelf && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r))
}

// Bounds returns a rectangle that holds the Box and all the ink.
func (l *Layout) Bounds() geom.Rect {
	bounds := l.Box
	for _, p := range l.Glyphs {
		bounds = bounds.Union(p.Bounds())
	}
	return bounds
}

// Bounds returns the rectangle that holds the glyph's ink, where it is placed.
func (p Placed) Bounds() geom.Rect {
	return geom.Rect{Min: p.Ink.Min.Add(p.At), Max: p.Ink.Max.Add(p.At)}
}
