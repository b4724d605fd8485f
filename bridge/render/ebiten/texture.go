package ebiten

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// texture is an image off Ebitengine's atlases, so its pixels count from (0, 0) in a shader too.
type texture struct {
	image *ebiten.Image
	// mipmaps, unless nil, stacks the smaller levels: level n starts at row height - height>>(n-1).
	mipmaps *ebiten.Image
	// stale says that the image has changed since they were made.
	stale bool
	rows  []byte // of the last sub-image that was pasted, joined
}

func newImage(size image.Point) *ebiten.Image {
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}

func (t *texture) size() image.Point {
	if t.image == nil {
		return image.Point{}
	}
	return t.image.Bounds().Max
}

// resize loses the pixels, unless the size is the same.
func (t *texture) resize(size image.Point) {
	if size != t.size() {
		if t.release(); min(size.X, size.Y) > 0 {
			t.image = newImage(size)
		}
	}
}

// grow makes it at least as large as size.
func (t *texture) grow(size image.Point) {
	t.resize(image.Pt(max(size.X, t.size().X), max(size.Y, t.size().Y)))
}

func (t *texture) release() {
	for _, img := range [...]*ebiten.Image{t.image, t.mipmaps} {
		if img != nil {
			img.Deallocate()
		}
	}
	*t = texture{}
}

// write puts rows of pixels, with nothing between them, into part of the image.
func (t *texture) write(part image.Rectangle, pixels []byte) {
	sub := t.image.RecyclableSubImage(part)
	sub.WritePixels(pixels)
	sub.Recycle()
	t.stale = true
}

func (t *texture) paste(at image.Point, from *image.RGBA) {
	size, pixels := from.Rect.Size(), from.Pix
	if from.Stride != 4*size.X {
		t.rows = t.rows[:0]
		for y := range size.Y {
			t.rows = append(t.rows, from.Pix[y*from.Stride:][:4*size.X]...)
		}
		pixels = t.rows
	}
	t.write(image.Rectangle{Min: at, Max: at.Add(size)}, pixels[:4*size.X*size.Y])
}

// textures are those that batches have created.
type textures map[driver.TextureID]*texture

func (ts textures) update(batch *driver.Batch) {
	for _, id := range batch.DestroyTextures {
		ts.destroy(id)
	}
	for _, created := range batch.CreateTextures {
		ts.destroy(created.ID)
		t := &texture{image: newImage(image.Pt(created.Width, created.Height))}
		if created.Mipmaps && min(created.Width, created.Height) > 1 {
			t.mipmaps = newImage(image.Pt(created.Width/2, created.Height))
		}
		if ts[created.ID] = t; created.Pixels != nil {
			t.paste(image.Point{}, created.Pixels)
			t.rows = nil // only patches come again
		}
	}
	for _, patch := range batch.Patches {
		ts[patch.ID].paste(patch.At, patch.Pixels)
	}
}

func (ts textures) destroy(id driver.TextureID) {
	if t := ts[id]; t != nil {
		t.release()
		delete(ts, id)
	}
}
