package render

import (
	"cmp"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/internal/typeset"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	defaultMetres, defaultPixels = 1, 16 // in an em
	maxSpacing                   = 100
	maxContentBytes              = 1 << 16
)

// Text is the component that writes in the world where its entity is. It turns
// and scales with the entity, is culled and ordered like a sprite, and stays
// sharp at any zoom. For text on the screen, use a [ScreenPen].
type Text struct {
	// Content is UTF-8, of up to 64 KiB. A line ends at "\n", and tab stops are four spaces apart.
	Content string
	TextStyle
	// Order and Layers are as for a [Sprite], which the text covers if one entity has both.
	Order  int
	Layers Layers
}

// Declare implements [ecs.Declarer]. A Transform comes with a text.
func (Text) Declare(t *ecs.Type) { t.Require(ecs.TypeOf[transform.Transform](t.World())) }

// TextStyle says how text looks and where it lies. Lengths are in metres in the
// world and in pixels on the screen. The zero TextStyle is white, in the regular
// font, with its top left corner at the position.
type TextStyle struct {
	Font Font `scene:",path=.ttf|.otf|.ttc|.otc|.woff|.woff2"`
	// Size is the height of an em: 1 m or 16 pixels if left out.
	Size  float64
	Color Color
	// Align and Anchor say which point of the text lies at its position.
	Align  Align
	Anchor Anchor
	// Wrap, if above 0, breaks lines that would be wider: between words if it can.
	Wrap float64
	// LineSpacing multiplies the font's distance between lines. It is 1 if left out.
	LineSpacing float64
	// Crisp draws whole pixels only, with no grey edges. A pixel font then looks as it was
	// designed, at a size that comes to its own number of pixels or a multiple.
	Crisp bool
}

// flaw returns what is wrong with s, or the zero flaw.
func (s *TextStyle) flaw() flaw {
	switch {
	case !isLength(s.Size):
		return flaw{"Size", s.Size, wantLength}
	case !isLength(s.Wrap):
		return flaw{"Wrap", s.Wrap, wantLength}
	case !(s.LineSpacing >= 0 && s.LineSpacing <= maxSpacing):
		return flaw{"LineSpacing", s.LineSpacing, "be from 0 to 100"}
	case s.Align > AlignRight:
		return flaw{"Align", s.Align, "be left, center or right"}
	case s.Anchor > AnchorBaseline:
		return flaw{"Anchor", s.Anchor, "be top, middle, bottom or baseline"}
	}
	return flaw{}
}

// options is for a valid style whose Size is filled in.
func (s *TextStyle) options() typeset.Options {
	return typeset.Options{
		Wrap: s.Wrap / s.Size, Spacing: cmp.Or(s.LineSpacing, 1),
		Across: float64(s.Align) / 2, Down: float64(s.Anchor) / 2, OnBaseline: s.Anchor == AnchorBaseline,
	}
}

// texts is the drawable of [Text].
type texts struct {
	*glyphRenderer
	world   *ecs.World
	views   []View // of this frame
	content []byte
}

// addText plugs in the Text component. Pens share the glyph renderer, and with it one atlas.
func addText(b *Bridge, w *ecs.World) *glyphRenderer {
	t := &texts{glyphRenderer: &glyphRenderer{fonts: ecs.WriteResource[fonts](w)}, world: w}
	t.fonts.onAdd = func() { Remirror[Text](b) }
	b.BeforeGraph(func(views []View) {
		t.views = views
		t.atlas.NextFrame()
	})
	AddDrawable(b, t)
	return t.glyphRenderer
}

func (t *texts) Mirror(m *Mirror, components []Text) {
	for i := range components {
		text := &components[i]
		switch f := text.flaw(); {
		case f.found():
			m.Reject(i, f.field, f.value, f.want)
		case len(text.Content) > maxContentBytes:
			m.Reject(i, "Content", fmt.Sprintf("%d bytes long", len(text.Content)), fmt.Sprintf("be at most %d", maxContentBytes))
		case int(int32(text.Order)) != text.Order:
			m.Reject(i, "Order", text.Order, wantOrder)
		default:
			if want := t.findFont(text.Font); want != "" {
				// Not rejected, since the regular font stands in.
				t.world.Report(flaw{"Font", fmt.Sprintf("%q", text.Font), want}.errorFor(t.world.View, m.Entity(i), "Text"))
			}
			size := t.layOut(text)
			m.Bound(i, t.fonts.layout.Bounds().Transform(scaledBy(size, size)), 0, text.Layers)
		}
	}
}

func (t *texts) layOut(text *Text) (size float64) {
	style := text.TextStyle
	style.Size, t.content = cmp.Or(style.Size, defaultMetres), append(t.content[:0], text.Content...)
	t.fonts.layOut(t.content, &style)
	return style.Size
}

func (t *texts) Draw(c *Canvas, seen Seen[Text]) {
	// A reflection has no pixels of its own to go by, so it gets those of the closest camera.
	views, closest := t.views, 0.0
	for i := range views {
		closest = max(closest, views[i].PixelsPerMeter())
	}
	for i := range seen.Len() {
		text := seen.Component(i)
		size := t.layOut(text)
		placement := seen.Placement(i).Mul(scaledBy(size, size))
		line := placedText{
			style: DrawStyle{Order: text.Order, Entity: seen.Entity(i)}, color: text.Color, crisp: text.Crisp,
		}
		for viewer := range seen.Viewers(i).All() {
			pixelsPerMeter := closest
			if line.placement = placement; viewer < len(views) {
				if pixelsPerMeter = views[viewer].PixelsPerMeter(); text.Crisp {
					line.snap(views[viewer].Projection())
				}
			}
			line.viewer, line.pixels = ViewerBit(viewer), pixelsPerMeter*max(placement.X.Len(), placement.Y.Len())
			line.visible, _ = c.Visible(line.viewer, seen.Entity(i))
			t.draw(c, &line)
		}
	}
}
