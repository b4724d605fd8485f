package render

import (
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/typeset"
	"github.com/tandem2d/tandem/ecs/geom"
)

// The sizes of an em, in pixels, at which text changes how it is drawn.
const (
	minDrawnEm  = 0.5 // below it there is nothing to see
	minFittedEm = 6   // below it fitting to pixels only distorts
	maxAtlasEm  = 128 // above it glyphs are polygons
	// sizesPerOctave is how many pictures of a glyph serve a zoom by a factor of two.
	sizesPerOctave = 3
)

// letterer draws the glyphs that were last laid out.
type letterer struct {
	fonts    *fonts
	atlas    typeset.Atlas
	outlines typeset.Outlines
	glyphs   []driver.Instance
}

// lettering says where one viewer sees a text.
type lettering struct {
	viewer ViewerBit
	style  DrawStyle
	color  Color
	// placement maps ems to the viewer's space, of which it sees visible.
	placement geom.Affine
	visible   geom.Rect
	pixels    float64 // in an em
	// upright says that the text runs along the rows of pixels. Its origin is then
	// this far past the bottom left corner of one.
	upright bool
	past    geom.Vec2
}

func (l *letterer) draw(c *Canvas, text *lettering) {
	toEms, ok := text.placement.Inverse()
	if !ok || !(text.pixels >= minDrawnEm) {
		return
	}
	pictured := text.pixels <= maxAtlasEm && c.Image(l.atlas.Image(), image.Rectangle{}) != 0
	key := typeset.Key{Size: float32(text.pixels), Fitted: text.upright && text.pixels >= minFittedEm}
	if !key.Fitted {
		// A picture is shrunk a little and never enlarged, so it neither shimmers nor blurs.
		key.Size = float32(math.Exp2(math.Ceil(math.Log2(text.pixels)*sizesPerOctave) / sizesPerOctave))
	}
	visible := text.visible.Transform(toEms).Grow(2 / text.pixels)
	l.glyphs = l.glyphs[:0]
	for _, placed := range l.fonts.layout.Glyphs {
		if key.Glyph = placed.Glyph; !placed.Bounds().Overlaps(visible) {
			continue
		}
		if !pictured || !l.addPicture(text, key, placed.At) {
			l.addPolygons(c, text, placed)
		}
	}
	style := text.style
	if pictured {
		style.Texture = c.Image(l.atlas.Image(), l.atlas.TakeDirty())
	}
	if len(l.glyphs) > 0 {
		c.AddFor(text.viewer, style, l.glyphs...)
	}
}

// addPicture adds a glyph from the atlas, and reports whether that had room for it.
func (l *letterer) addPicture(text *lettering, key typeset.Key, at geom.Vec2) bool {
	flags := driver.Textured | driver.HardEdges
	if key.Fitted {
		pixel := at.Mul(text.pixels).Add(text.past)
		x := math.Round(pixel.X*typeset.Phases) / typeset.Phases
		key.Phase, flags = uint16((x-math.Floor(x))*typeset.Phases), flags|driver.Nearest
		at = geom.V(math.Floor(x), math.Round(pixel.Y)).Sub(text.past).Mul(1 / text.pixels)
	}
	cell := l.atlas.Cell(key)
	if cell == nil {
		return false
	}
	in, texels := l.add(text, at, 1/float64(key.Size)), cell.Texels
	in.Kind, in.Flags, in.Min, in.Max = driver.KindBox, flags, driver.PointOf(cell.Pixels.Min), driver.PointOf(cell.Pixels.Max)
	in.Region = driver.Region{X: uint16(texels.Min.X), Y: uint16(texels.Min.Y), Width: uint16(texels.Dx()), Height: uint16(texels.Dy())}
	return true
}

// addPolygons adds a glyph's outline. Soft edges would show the slits that lead to
// its holes, so a large one is filled with hard edges and smoothed by hairlines.
func (l *letterer) addPolygons(c *Canvas, text *lettering, placed typeset.Placed) {
	outline, large := l.outlines.Of(placed.Glyph), text.pixels > maxAtlasEm
	for _, area := range outline.Areas {
		in := l.add(text, placed.At, 1)
		if c.SetShape(in, area); large {
			in.Flags = driver.HardEdges
		}
	}
	if large {
		for _, contour := range outline.Contours {
			c.SetShape(l.add(text, placed.At, 1), contour)
		}
	}
}

// add returns a new instance whose origin is at a point of the text, and whose unit is so many ems.
func (l *letterer) add(text *lettering, at geom.Vec2, unit float64) *driver.Instance {
	p := &text.placement
	pose := driver.PoseOf(geom.Pose{Position: p.Origin})
	local := geom.Affine{X: p.X.Mul(unit), Y: p.Y.Mul(unit)}
	// What single precision loses of a position far from the origin is made up here.
	local.Origin = p.Apply(at).Sub(geom.V(float64(pose.X), float64(pose.Y)))
	l.glyphs = append(l.glyphs, driver.Instance{From: pose, To: pose, Local: driver.AffineOf(local), Color: text.color.NRGBA()})
	return &l.glyphs[len(l.glyphs)-1]
}
