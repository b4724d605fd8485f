package typeset

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"

	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	// AtlasSide is the width and height of an atlas, which every OpenGL 3.3 device allows.
	AtlasSide = 1024
	// Phases is the number of places within a pixel at which a fitted glyph can start.
	Phases = 4
	// shelfStep is what shelf heights are multiples of, so that similar glyphs share one.
	shelfStep = 4
)

// Key names one picture of a glyph.
type Key struct {
	Glyph *Glyph
	// Size is the pixels in an em.
	Size float32
	// Phase shifts the glyph right, by that many of a pixel's [Phases].
	Phase uint16
	// Fitted moves the tops of small letters and of capitals to the edges of pixels.
	Fitted bool
	// Crisp makes each pixel full or empty.
	Crisp bool
}

// Cell is where an atlas holds a glyph, which is white with a clear border.
type Cell struct {
	Texels image.Rectangle
	// Pixels is the same rectangle from the glyph's origin, +y up.
	Pixels geom.Rect
	// Shift is how far right of its origin a crisp glyph was drawn, in pixels.
	Shift float64

	used uint64 // in which frame
}

// Atlas packs glyphs into one image as they are asked for. The zero Atlas is empty.
type Atlas struct {
	image   *image.RGBA
	cells   map[Key]*Cell
	shelves []shelf
	bottom  int // of the last shelf
	dirty   image.Rectangle

	frame         uint64
	filled, inUse int // texels: of all cells, and of those asked for in this frame
	refused       bool
	rasterizer    vector.Rasterizer
	coverage      []uint8
	thickened     [256]uint8
}

type shelf struct{ top, height, right int }

// NextFrame ends the life of the cells handed out so far. An atlas that ran out of
// room starts afresh, unless most of it is in use and would only be drawn again.
func (a *Atlas) NextFrame() {
	if a.refused && 4*a.inUse < 3*a.filled {
		clear(a.cells)
		a.shelves, a.bottom, a.filled = a.shelves[:0], 0, 0
	}
	a.frame, a.inUse, a.refused = a.frame+1, 0, false
}

// Cell returns where a glyph is, after drawing it if need be, or nil if there is no room.
func (a *Atlas) Cell(key Key) *Cell {
	cell := a.cells[key]
	if cell == nil {
		if cell = a.add(key); cell == nil {
			return nil
		}
	}
	if cell.used != a.frame+1 {
		cell.used, a.inUse = a.frame+1, a.inUse+area(cell.Texels)
	}
	return cell
}

// Image returns the pixels. An atlas that is never used allocates none.
func (a *Atlas) Image() *image.RGBA {
	a.start()
	return a.image
}

// TakeDirty returns the part of the image that has changed since it was last called.
func (a *Atlas) TakeDirty() (dirty image.Rectangle) {
	dirty, a.dirty = a.dirty, image.Rectangle{}
	return dirty
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func (a *Atlas) add(key Key) *Cell {
	low, high := key.toPixels(key.Glyph.Ink.Min), key.toPixels(key.Glyph.Ink.Max)
	pixels := geom.Rect{Min: geom.V(math.Floor(low.X), math.Floor(low.Y)), Max: geom.V(math.Ceil(high.X), math.Ceil(high.Y))}.Grow(1)
	texels, ok := a.allot(int(pixels.Size().X), int(pixels.Size().Y))
	if !ok {
		a.refused = true
		return nil
	}
	a.start()
	cell := &Cell{Texels: texels, Pixels: pixels}
	a.paint(key, cell)
	a.cells[key], a.filled, a.dirty = cell, a.filled+area(texels), a.dirty.Union(texels)
	return cell
}

func (a *Atlas) start() {
	if a.image != nil {
		return
	}
	a.image, a.cells = image.NewRGBA(image.Rect(0, 0, AtlasSide, AtlasSide)), map[Key]*Cell{}
	for i := range a.thickened {
		a.thickened[i] = uint8(math.Round(255 * math.Pow(float64(i)/255, 0.8)))
	}
}

func (a *Atlas) allot(width, height int) (image.Rectangle, bool) {
	tall := (height + shelfStep - 1) / shelfStep * shelfStep
	var best *shelf
	for i := range a.shelves {
		if s := &a.shelves[i]; s.height >= tall && s.right+width <= AtlasSide && (best == nil || s.height < best.height) {
			best = s
		}
	}
	if (best == nil || 2*best.height > 3*tall) && a.bottom+tall <= AtlasSide && width <= AtlasSide {
		a.shelves, a.bottom = append(a.shelves, shelf{top: a.bottom, height: tall}), a.bottom+tall
		best = &a.shelves[len(a.shelves)-1]
	}
	if best == nil {
		return image.Rectangle{}, false
	}
	best.right += width
	return image.Rect(best.right-width, best.top, best.right, best.top+height), true
}

func (a *Atlas) paint(key Key, cell *Cell) {
	if key.Crisp {
		a.coverCrisply(key, cell)
	} else {
		a.cover(key, cell, 0)
	}
	width := cell.Texels.Dx()
	for i, covered := range a.coverage {
		if key.Fitted { // blending without gamma starves thin strokes
			covered = a.thickened[covered]
		}
		texel := a.image.Pix[a.image.PixOffset(cell.Texels.Min.X+i%width, cell.Texels.Min.Y+i/width):]
		texel[0], texel[1], texel[2], texel[3] = covered, covered, covered, covered
	}
}

// cover sets a.coverage to that of a cell's pixels, with the glyph shifted right by a part of one.
func (a *Atlas) cover(key Key, cell *Cell, shift float64) {
	r, size := &a.rasterizer, cell.Texels.Size()
	r.Reset(size.X, size.Y)
	r.DrawOp = draw.Src
	for _, s := range key.Glyph.segments() {
		var x, y [3]float32
		for i, arg := range s.Args {
			p := key.toPixels(key.Glyph.face.point(arg))
			x[i], y[i] = float32(p.X+shift-cell.Pixels.Min.X), float32(cell.Pixels.Max.Y-p.Y)
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			r.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			r.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			r.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	r.ClosePath()
	a.coverage = append(a.coverage[:0], make([]uint8, size.X*size.Y)...)
	mask := &image.Alpha{Pix: a.coverage, Stride: size.X, Rect: image.Rectangle{Max: size}}
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
}

// toPixels places a point of the outline. Fitting stretches the band of the small
// letters and the band above it apart, so that each ends on a whole pixel.
func (k Key) toPixels(p geom.Vec2) geom.Vec2 {
	size, f := float64(k.Size), k.Glyph.face
	pixel := geom.V(p.X*size+float64(k.Phase)/Phases, p.Y*size)
	if !k.Fitted || f.xHeight <= 0 || f.capHeight <= f.xHeight {
		return pixel
	}
	small := max(math.Round(f.xHeight*size), 1)
	capital := max(math.Round(f.capHeight*size), small+1)
	switch {
	case p.Y <= f.xHeight:
		pixel.Y = small * p.Y / f.xHeight
	case p.Y <= f.capHeight:
		pixel.Y = small + (capital-small)*(p.Y-f.xHeight)/(f.capHeight-f.xHeight)
	default:
		pixel.Y = capital + (p.Y-f.capHeight)*size
	}
	return pixel
}
