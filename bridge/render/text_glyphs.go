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
	// crispSizes is how many pictures of a crisp glyph serve a zoom by one pixel.
	crispSizes = 4
)

// glyphRenderer draws the glyphs that were last laid out.
type glyphRenderer struct {
	fonts     *fonts
	atlas     typeset.Atlas
	outlines  typeset.Outlines
	instances []driver.Instance
}

// placedText says where one viewer sees a text.
type placedText struct {
	viewer ViewerBit
	style  DrawStyle
	color  Color
	crisp  bool
	// placement maps ems to the viewer's space, of which it sees visible.
	placement geom.Affine
	visible   geom.Rect
	pixels    float64 // in an em
	// upright says that the text runs along the rows of pixels. Its origin is then
	// this far past the bottom left corner of one.
	upright bool
	past    geom.Vec2
}

// snap moves the origin to the nearest corner of a pixel, as a sprite's hard edge goes there.
func (t *placedText) snap(toPixels geom.Affine) {
	fromPixels, _ := toPixels.Inverse()
	t.placement.Origin = fromPixels.Apply(RoundPixels(toPixels.Apply(t.placement.Origin)))
}

func (t *placedText) key() typeset.Key {
	switch fitted := t.pixels >= minFittedEm; {
	case t.crisp:
		return typeset.Key{Size: float32(math.Round(t.pixels*crispSizes) / crispSizes), Fitted: fitted, Crisp: true}
	case t.upright && fitted:
		return typeset.Key{Size: float32(t.pixels), Fitted: true}
	}
	// A picture is shrunk a little and never enlarged, so it neither shimmers nor blurs.
	return typeset.Key{Size: float32(math.Exp2(math.Ceil(math.Log2(t.pixels)*sizesPerOctave) / sizesPerOctave))}
}

func (r *glyphRenderer) draw(c *Canvas, text *placedText) {
	toEms, ok := text.placement.Inverse()
	if !ok || !(text.pixels >= minDrawnEm) {
		return
	}
	pictured := text.pixels <= maxAtlasEm && c.Image(r.atlas.Image(), image.Rectangle{}) != 0
	key, visible := text.key(), text.visible.Transform(toEms).Grow(2/text.pixels)
	r.instances = r.instances[:0]
	for _, placed := range r.fonts.layout.Glyphs {
		if key.Glyph = placed.Glyph; !placed.Bounds().Overlaps(visible) {
			continue
		}
		if !pictured || !r.addPicture(text, key, placed) {
			r.addPolygons(c, text, placed)
		}
	}
	style := text.style
	if pictured {
		style.Texture = c.Image(r.atlas.Image(), r.atlas.TakeDirty())
	}
	if len(r.instances) > 0 {
		c.AddFor(text.viewer, style, r.instances...)
	}
}

// addPicture adds a glyph from the atlas, and reports whether that had room for it.
func (r *glyphRenderer) addPicture(text *placedText, key typeset.Key, placed typeset.Placed) bool {
	at, flags, texel := placed.At, driver.Textured|driver.HardEdges, 1/float64(key.Size)
	if key.Fitted && !key.Crisp {
		pixel := at.Mul(text.pixels).Add(text.past)
		x := math.Round(pixel.X*typeset.Phases) / typeset.Phases
		key.Phase, flags = uint16((x-math.Floor(x))*typeset.Phases), flags|driver.Nearest
		at = geom.V(math.Floor(x), math.Round(pixel.Y)).Sub(text.past).Mul(1 / text.pixels)
	}
	cell := r.atlas.Cell(key)
	if cell == nil {
		return false
	}
	if key.Crisp {
		at, flags, texel = placed.Snapped(text.pixels, cell.Shift), flags|driver.Nearest, 1/text.pixels
	}
	in, texels := r.add(text, at, texel), cell.Texels
	in.Kind, in.Flags, in.Min, in.Max = driver.KindBox, flags, driver.PointOf(cell.Pixels.Min), driver.PointOf(cell.Pixels.Max)
	in.Region = driver.Region{X: uint16(texels.Min.X), Y: uint16(texels.Min.Y), Width: uint16(texels.Dx()), Height: uint16(texels.Dy())}
	return true
}

// addPolygons adds a glyph's outline. Soft edges would show the slits that lead to
// its holes, so a large one is filled with hard edges and smoothed by hairlines.
func (r *glyphRenderer) addPolygons(c *Canvas, text *placedText, placed typeset.Placed) {
	outline, large := r.outlines.Of(placed.Glyph), text.pixels > maxAtlasEm
	if text.crisp {
		placed.At = placed.Snapped(text.pixels, 0)
	}
	for _, area := range outline.Areas {
		in := r.add(text, placed.At, 1)
		if c.SetShape(in, area); large || text.crisp {
			in.Flags = driver.HardEdges
		}
	}
	if large && !text.crisp {
		for _, contour := range outline.Contours {
			c.SetShape(r.add(text, placed.At, 1), contour)
		}
	}
}

// add returns a new instance whose origin is at a point of the text, and whose unit is so many ems.
func (r *glyphRenderer) add(text *placedText, at geom.Vec2, unit float64) *driver.Instance {
	p := &text.placement
	pose := driver.PoseOf(geom.Pose{Position: p.Origin})
	local := geom.Affine{X: p.X.Mul(unit), Y: p.Y.Mul(unit)}
	// What single precision loses of a position far from the origin is made up here.
	local.Origin = p.Apply(at).Sub(geom.V(float64(pose.X), float64(pose.Y)))
	r.instances = append(r.instances, driver.Instance{From: pose, To: pose, Local: driver.AffineOf(local), Color: text.color.NRGBA()})
	return &r.instances[len(r.instances)-1]
}
