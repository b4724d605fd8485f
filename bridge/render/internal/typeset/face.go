// Package typeset turns text into things that a render backend can draw: it reads
// fonts, lays out lines, and gives each glyph as a part of an atlas or as polygons.
//
// Lengths are in ems, +y up, unless they are said to be pixels. Nothing here is
// safe for use by several goroutines at once.
package typeset

import (
	"bytes"
	"cmp"
	"errors"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// maxReach is how far from its origin a glyph may put ink. Beyond it the font is corrupt.
	maxReach = 16
	// fineness is the parts into which a font unit is cut, since curves imply points between units.
	fineness = 2
)

// Face is a parsed font.
type Face struct {
	font     *sfnt.Font
	buffer   sfnt.Buffer
	fallback *Face
	em       fixed.Int26_6 // the size at which the font is asked for every length

	ascent, descent, lineHeight, xHeight, capHeight float64

	ascii  [128]*Glyph
	glyphs map[sfnt.GlyphIndex]*Glyph // nil for one that cannot be read
}

// Glyph is one outline of a face. Equal glyphs are the same pointer.
type Glyph struct {
	// Ink bounds the outline.
	Ink geom.Rect

	face    *Face
	index   sfnt.GlyphIndex
	advance float64
	blank   bool
}

// Parse reads a TrueType or OpenType font, or the first of a collection, and keeps
// data. What the font lacks is taken from fallback, which may be nil.
func Parse(data []byte, fallback *Face) (*Face, error) {
	if bytes.HasPrefix(data, []byte("wOF")) {
		return nil, errors.New("it is a compressed web font; convert it to .ttf or .otf")
	}
	collection, err := sfnt.ParseCollection(data)
	if err != nil {
		return nil, err
	}
	parsed, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	f := &Face{font: parsed, fallback: fallback, em: fineness * fixed.Int26_6(parsed.UnitsPerEm()), glyphs: map[sfnt.GlyphIndex]*Glyph{}}
	metrics, err := parsed.Metrics(&f.buffer, f.em, font.HintingNone)
	if err != nil {
		return nil, err
	}
	f.ascent, f.descent = f.ems(metrics.Ascent), f.ems(metrics.Descent)
	if f.ascent+f.descent <= 0 {
		return nil, errors.New("its lines have no height")
	}
	f.lineHeight = max(f.ems(metrics.Height), f.ascent+f.descent)
	f.xHeight, f.capHeight = f.topOf('x'), f.topOf('H')
	return f, nil
}

func (f *Face) ems(length fixed.Int26_6) float64 { return float64(length) / float64(f.em) }

func (f *Face) point(p fixed.Point26_6) geom.Vec2 { return geom.V(f.ems(p.X), -f.ems(p.Y)) }

func (f *Face) topOf(r rune) float64 {
	if g := f.own(r); g != nil {
		return g.Ink.Max.Y
	}
	return 0
}

// glyph returns what shows r. If no face has it, that is the last one's box for missing characters.
func (f *Face) glyph(r rune) *Glyph {
	if int(r) >= len(f.ascii) {
		return f.search(r)
	}
	if f.ascii[r] == nil {
		f.ascii[r] = f.search(r)
	}
	return f.ascii[r]
}

func (f *Face) search(r rune) *Glyph {
	if g := f.own(r); g != nil {
		return g
	}
	if f.fallback != nil {
		return f.fallback.glyph(r)
	}
	return cmp.Or(f.load(0), f.own('?'))
}

func (f *Face) own(r rune) *Glyph {
	if index, err := f.font.GlyphIndex(&f.buffer, r); err == nil && index != 0 {
		return f.load(index)
	}
	return nil
}

func (f *Face) load(index sfnt.GlyphIndex) *Glyph {
	g, known := f.glyphs[index]
	if !known {
		g = f.read(index)
		f.glyphs[index] = g
	}
	return g
}

func (f *Face) read(index sfnt.GlyphIndex) *Glyph {
	bounds, advance, err := f.font.GlyphBounds(&f.buffer, index, f.em, font.HintingNone)
	low, high := f.point(bounds.Min), f.point(bounds.Max)
	if err != nil || max(low.Len(), high.Len()) > maxReach {
		return nil
	}
	ink := geom.Rect{Min: geom.V(low.X, high.Y), Max: geom.V(high.X, low.Y)}
	return &Glyph{Ink: ink, face: f, index: index, advance: f.ems(advance), blank: bounds.Empty()}
}

// kerning returns what to add to the advance from left, which may be nil, to right.
func kerning(left, right *Glyph) float64 {
	f := right.face
	if left == nil || left.face != f {
		return 0
	}
	shift, err := f.font.Kern(&f.buffer, left.index, right.index, f.em, font.HintingNone)
	if err != nil { // which is also how a font says that it has no such pair
		return 0
	}
	return f.ems(shift)
}

// segments returns the outline, until the face is next used.
func (g *Glyph) segments() sfnt.Segments {
	segments, _ := g.face.font.LoadGlyph(&g.face.buffer, g.index, g.face.em, nil) // read has shown that it loads
	return segments
}
