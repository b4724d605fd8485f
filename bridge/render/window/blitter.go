//go:build cgo

package window

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// blitter copies images to the window through a texture. Its GL objects are
// made on first use and go with the context.
type blitter struct {
	texture, framebuffer uint32
	size                 image.Point // of the texture
	result               int32       // a local would escape to the heap through cgo
}

// blit stretches img over the back buffer, whose size is target. It restores
// the state it changes, since a renderer may share the context.
func (b *blitter) blit(img *image.RGBA, target image.Point) error {
	size := img.Rect.Size()
	if err := checkShown(size, int(b.get(gl.MAX_TEXTURE_SIZE))); err != nil {
		return err
	}
	defer gl.BindTexture(gl.TEXTURE_2D, uint32(b.get(gl.TEXTURE_BINDING_2D)))
	defer gl.BindFramebuffer(gl.READ_FRAMEBUFFER, uint32(b.get(gl.READ_FRAMEBUFFER_BINDING)))
	defer gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, uint32(b.get(gl.DRAW_FRAMEBUFFER_BINDING)))
	defer gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, uint32(b.get(gl.PIXEL_UNPACK_BUFFER_BINDING)))
	defer b.swapModes(b.swapModes(modes{rowLength: int32(img.Stride / 4), alignment: 4}))

	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	b.bind(size)
	width, height := int32(size.X), int32(size.Y)
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&img.Pix[0]))

	// An image's first row is its top and GL's is its bottom, so flip.
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	gl.BlitFramebuffer(0, 0, width, height, 0, int32(target.Y), int32(target.X), 0, gl.COLOR_BUFFER_BIT, gl.LINEAR)
	return nil
}

// modes is the GL state, other than bindings, that bears on an upload and a blit.
type modes struct {
	rowLength, skipRows, skipPixels, alignment int32
	scissor, discard, srgb                     bool
}

// swapModes sets the modes, and returns what they were.
func (b *blitter) swapModes(m modes) modes {
	store := func(name uint32, value int32) int32 {
		defer gl.PixelStorei(name, value)
		return b.get(name)
	}
	enable := func(feature uint32, on bool) bool {
		was := gl.IsEnabled(feature)
		if on {
			gl.Enable(feature)
		} else {
			gl.Disable(feature)
		}
		return was
	}
	return modes{
		store(gl.UNPACK_ROW_LENGTH, m.rowLength), store(gl.UNPACK_SKIP_ROWS, m.skipRows),
		store(gl.UNPACK_SKIP_PIXELS, m.skipPixels), store(gl.UNPACK_ALIGNMENT, m.alignment),
		enable(gl.SCISSOR_TEST, m.scissor), enable(gl.RASTERIZER_DISCARD, m.discard), enable(gl.FRAMEBUFFER_SRGB, m.srgb),
	}
}

// bind makes a texture of the given size the one to upload to and to read from.
func (b *blitter) bind(size image.Point) {
	if b.texture == 0 {
		gl.GenTextures(1, &b.texture)
		gl.GenFramebuffers(1, &b.framebuffer)
	}
	gl.BindTexture(gl.TEXTURE_2D, b.texture)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, b.framebuffer)
	if size != b.size {
		b.size = size
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.FramebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, b.texture, 0)
	}
}

func (b *blitter) get(name uint32) int32 {
	gl.GetIntegerv(name, &b.result)
	return b.result
}
