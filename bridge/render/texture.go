package render

import (
	"fmt"
	"image"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Region is a rectangle of a texture's pixels, counted from its top left.
type Region struct{ X, Y, Width, Height uint16 }

// Cell returns a cell of a sprite sheet whose cells all have the given size in
// pixels. Columns and rows count from 0 at the top left. A cell that no texture
// could hold gives a region that none does.
func Cell(column, row, width, height int) Region {
	if min(column, row) < 0 || min(width, height) < 1 || max(column, row, width, height) > maxTextureSide ||
		max(column*width, row*height) > maxTextureSide {
		return Region{X: math.MaxUint16, Y: math.MaxUint16}
	}
	return Region{uint16(column * width), uint16(row * height), uint16(width), uint16(height)}
}

func (r Region) rect() image.Rectangle {
	return image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y)))
}

// fits reports whether r is a part of a texture of some size, or is zero and so all of it.
func (r Region) fits(size image.Point) bool {
	return r == Region{} || !r.rect().Empty() && r.rect().In(image.Rectangle{Max: size})
}

func wantRegion(texture string, size image.Point) string {
	return fmt.Sprintf("have a size and lie within the %dx%d pixels of %q", size.X, size.Y, texture)
}

// Filter says how a texture is read between its pixels.
type Filter uint8

// The filters.
const (
	// FilterLinear blends neighbouring pixels, which suits painted art.
	FilterLinear Filter = iota
	// FilterNearest keeps pixels square, which suits pixel art. It also gives a
	// filled box hard edges, so that adjoining tiles show no seam.
	FilterNearest
)

func filterNames() []string { return []string{"linear", "nearest"} }

// String returns "linear" or "nearest".
func (f Filter) String() string { return plumbing.EnumName(uint8(f), "Filter", filterNames()) }

// MarshalText returns what String does.
func (f Filter) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the name of a filter.
func (f *Filter) UnmarshalText(text []byte) error {
	return plumbing.ParseEnum(f, text, "a filter", filterNames())
}

// Texture returns what [DrawStyle.Texture] needs to show a named texture, and its size
// in pixels. Ask while drawing, in every frame, which keeps it loaded. The id is
// 0 if the backend has no textures.
func (b *Bridge) Texture(name string) (driver.TextureID, image.Point) {
	found := b.FindTexture(ecs.Entity{}, name, Color{})
	return found.ID, found.Size
}

// TextureInfo is what [Bridge.FindTexture] knows of a texture.
type TextureInfo struct {
	ID   driver.TextureID
	Size image.Point
	// Missing says that it is a placeholder, which is transparent while a file loads in the
	// background. Show all of that, untinted and with the nearest filter.
	Missing bool
}

// FindTexture is [Bridge.Texture] for a [Drawable] that treats textures as a [Sprite] does. The report of
// a missing one names user, and colorKey is as [Sprite.ColorKey]; either may be zero. With a key, a
// name never stands for a camera's target.
func (b *Bridge) FindTexture(user ecs.Entity, name string, colorKey Color) TextureInfo {
	if b.closed || name == "" || !b.host.info.Capabilities.Has(driver.CapTextures) {
		return TextureInfo{}
	}
	t := b.host.textures.find(name, colorKey, user)
	return TextureInfo{t.id, t.size, t.origin == fromPlaceholder}
}

// setTexture puts a sprite's texture on l and returns the width over the height of
// what it shows, or rejects the sprite.
func (m *Mirror) setTexture(i int, s *Sprite, l *appearance) (aspect float64, ok bool) {
	if s.Filter > FilterNearest {
		m.Reject(i, "Filter", s.Filter, "be linear or nearest")
		return 0, false
	}
	if !m.Needs(i, driver.CapTextures) {
		return 0, false
	}
	t := m.textures.find(s.Texture, s.ColorKey, m.entities[i])
	l.texture, l.flags = t.id, l.flags|driver.Textured
	shown, whole := s.Region.rect(), image.Rectangle{Max: t.size}
	switch {
	case t.origin == fromPlaceholder:
		// Neither a tint nor a region may hide the placeholder.
		l.color, l.flags = Color{}.NRGBA(), l.flags|driver.Nearest
		if shown.Empty() {
			shown = whole
		}
	case s.Region == Region{}:
		shown = whole
	case !s.Region.fits(t.size):
		m.Reject(i, "Region", s.Region, wantRegion(s.Texture, t.size))
		m.table.setTexture(m.rows[i], t.id) // so that it is checked again when the texture changes
		return 0, false
	default:
		l.region = driver.Region(s.Region)
	}
	l.flags |= s.textureFlags()
	return float64(shown.Dx()) / float64(shown.Dy()), true
}

func (s *Sprite) textureFlags() (flags driver.Flags) {
	if s.FlipX {
		flags |= driver.FlipX
	}
	if s.FlipY {
		flags |= driver.FlipY
	}
	if s.Filter == FilterNearest {
		flags |= driver.Nearest
		if s.isBox() && s.Outline == 0 {
			flags |= driver.HardEdges
		}
	}
	return flags
}
