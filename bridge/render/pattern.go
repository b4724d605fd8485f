package render

import (
	"cmp"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Repeat is the component that fills its entity's [Sprite] with copies of the image, in place of one
// that is stretched. They start at the top left, and the last ones are cut off. The sprite must be a filled box.
type Repeat struct {
	// Size is that of one copy, in the entity's own space. A side that is left out follows
	// from the other by the image's proportions. With both left out, a copy is as high as the box.
	Size geom.Vec2
	// Offset slides the copies within the box, as on a conveyor belt.
	Offset geom.Vec2
	// EndlessX carries them on beyond the box to the left and right, and EndlessY
	// up and down. Such a sprite casts no shadow. Unless turned, it is still culled along the other axis.
	EndlessX, EndlessY bool
}

// NineSlice is the component that keeps the corners of its entity's [Sprite] at their size, whatever
// its shape's size and its scale. The edges and the middle stretch, or with a [Repeat] they repeat.
// If the corners do not fit, they shrink and keep their proportions. The sprite must be a filled box.
type NineSlice struct {
	// Left, Right, Top and Bottom are the widths of the image's borders, in pixels.
	Left, Right, Top, Bottom int
	// PixelsPerMeter gives the borders their size in the world, and a Repeat's
	// copies if it has no Size. If left out, the image is 1 m high.
	PixelsPerMeter float64
}

// setPattern marks l as drawn in pieces if the entity has a Repeat or a NineSlice, or rejects the sprite.
func (m *Mirror) setPattern(i int, s *Sprite, l *appearance) bool {
	repeat, slice := enabled(m.modifiers.repeat, m.entities[i]), enabled(m.modifiers.nineSlice, m.entities[i])
	switch {
	case repeat == nil && slice == nil:
		return true
	case !s.isBox():
		return m.rejectFor(i, m.component, flaw{"Shape", s.Shape, "be a box, for a Repeat or a NineSlice"})
	case s.Outline != 0:
		return m.rejectFor(i, m.component, flaw{"Outline", s.Outline, "be 0, for a Repeat or a NineSlice"})
	}
	if f := repeat.flaw(); f.found() {
		return m.rejectFor(i, "Repeat", f)
	}
	if s.Texture != "" {
		if t := m.textures.find(s.Texture, s.ColorKey, m.entities[i]); t.origin != fromPlaceholder {
			l.region = cmp.Or(l.region, driver.Region{Width: uint16(t.size.X), Height: uint16(t.size.Y)})
		}
	}
	if f := slice.flaw(int(l.region.Width), int(l.region.Height)); f.found() {
		m.rejectFor(i, "NineSlice", f)
		m.table.setTexture(m.rows[i], l.texture) // so that it is checked again when the texture changes
		return false
	}
	l.state |= patterned
	if repeat != nil && (repeat.EndlessX || repeat.EndlessY) {
		l.state |= endless
	}
	return true
}

// extend stretches a box along the endless axes, for its bounds. r is nil if it has just been removed.
func (r *Repeat) extend(box *driver.Instance) {
	const far = maxLength * maxLength // at any scale this spans the world, and stays finite
	if r == nil || r.EndlessX {
		box.Min.X, box.Max.X = -far, far
	}
	if r == nil || r.EndlessY {
		box.Min.Y, box.Max.Y = -far, far
	}
}

func (r *Repeat) flaw() flaw {
	isSide := func(x float64) bool { return x == 0 || x >= 1/maxLength && x <= maxLength }
	switch {
	case r == nil:
	case !isSide(r.Size.X) || !isSide(r.Size.Y):
		return flaw{"Size", r.Size, wantLengthOrZero}
	case !inRange(r.Offset):
		return flaw{"Offset", r.Offset, wantRange}
	}
	return flaw{}
}

// flaw is for an image of a size in pixels, which is zero if there is none.
func (n *NineSlice) flaw(width, height int) flaw {
	fit := func(a, b, side int) bool { return min(a, b) >= 0 && (side == 0 || b < side-a) }
	const want = "be 0 or more, and leave some of the image's %d pixels between them"
	switch {
	case n == nil:
	case !fit(n.Left, n.Right, width):
		return flaw{"Left", fmt.Sprintf("%d, and Right is %d", n.Left, n.Right), fmt.Sprintf(want, width)}
	case !fit(n.Top, n.Bottom, height):
		return flaw{"Top", fmt.Sprintf("%d, and Bottom is %d", n.Top, n.Bottom), fmt.Sprintf(want, height)}
	case n.PixelsPerMeter != 0 && !(n.PixelsPerMeter >= 1/maxLength && n.PixelsPerMeter <= maxLength):
		return flaw{"PixelsPerMeter", n.PixelsPerMeter, wantLengthOrZero}
	}
	return flaw{}
}

// pattern is a box that is drawn in pieces, each a plain instance, so that any backend can draw it.
type pattern struct {
	box          driver.Instance
	across, down axis
}

// patternOf cuts a box by components that may be nil. Its Region is zero only if it has no image to cut.
func patternOf(box *driver.Instance, repeat *Repeat, slice *NineSlice) pattern {
	r, flags := box.Region, box.Flags
	p := pattern{
		box:    *box,
		across: newAxis(box.Min.X, box.Max.X, flags&driver.FlipX != 0, r.X, r.Width),
		down:   newAxis(box.Min.Y, box.Max.Y, flags&driver.FlipY == 0, r.Y, r.Height),
	}
	size := box.Max.Vec2().Sub(box.Min.Vec2())
	one := size // a copy, unless Repeat gives its size
	if r.Height > 0 {
		one.X = size.Y * float64(r.Width) / float64(r.Height)
		if slice != nil {
			one = p.setBorders(slice, size)
		}
	}
	if repeat != nil {
		if given := repeat.Size; given != (geom.Vec2{}) {
			one = geom.V(cmp.Or(given.X, given.Y*one.X/one.Y), cmp.Or(given.Y, given.X*one.Y/one.X))
		}
		p.across.repeat(one.X, repeat.Offset.X, repeat.EndlessX)
		p.down.repeat(one.Y, repeat.Offset.Y, repeat.EndlessY)
	}
	return p
}

// setBorders returns the size of the image's middle, at the scale of its borders.
func (p *pattern) setBorders(n *NineSlice, size geom.Vec2) geom.Vec2 {
	perMeter := cmp.Or(n.PixelsPerMeter, float64(p.box.Region.Height))
	pixel := geom.V(1/(perMeter*p.box.Local.X.Vec2().Len()), 1/(perMeter*p.box.Local.Y.Vec2().Len()))
	pixel = pixel.Mul(min(1, size.X/(pixel.X*float64(n.Left+n.Right)), size.Y/(pixel.Y*float64(n.Top+n.Bottom))))
	return geom.V(p.across.setBorders(n.Left, n.Right, pixel.X), p.down.setBorders(n.Top, n.Bottom, pixel.Y))
}

// appendPieces appends an instance for each pair of a column and a row. Neighbours
// differ only in bounds that have the same numbers, so they meet without a seam.
func (p *pattern) appendPieces(pieces []driver.Instance, columns, rows []strip) []driver.Instance {
	piece := p.box
	piece.Flags |= driver.HardEdges | driver.Watertight
	for _, y := range rows {
		for _, x := range columns {
			piece.Min, piece.Max = driver.Point{X: x.low, Y: y.low}, driver.Point{X: x.high, Y: y.high}
			if p.box.Region.Height > 0 {
				piece.Region = driver.Region{X: x.texel, Y: y.texel, Width: x.texels, Height: y.texels}
			}
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
