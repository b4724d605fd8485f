//go:build cgo

package opengl

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// texture is an image that can be read and drawn into. Its top row comes first,
// as in package image, so only the copy to the window flips anything.
type texture struct {
	name, framebuffer uint32
	size              image.Point
	levels            []uint32 // the framebuffers of its mipmaps
}

// newTexture returns a transparent texture.
func newTexture(size image.Point, format int32, mipmaps bool) *texture {
	t := &texture{name: generate(gl.GenTextures), framebuffer: generate(gl.GenFramebuffers), size: size}
	t.bind()
	if mipmaps {
		t.allocateMipmaps()
	} else {
		gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.name, 0)
	gl.Disable(gl.SCISSOR_TEST)
	clearTo(0, 0, 0, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	return t
}

func (t *texture) bind() {
	gl.ActiveTexture(gl.TEXTURE0 + unitImage)
	gl.BindTexture(gl.TEXTURE_2D, t.name)
}

// drawInto sends what follows to the part clip of t.
func (t *texture) drawInto(clip image.Rectangle) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Viewport(0, 0, int32(t.size.X), int32(t.size.Y))
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(clip.Min.X), int32(clip.Min.Y), int32(clip.Dx()), int32(clip.Dy()))
}

func clearTo(r, g, b, a float32) {
	gl.ClearColor(r, g, b, a)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func (t *texture) write(at image.Point, pixels *image.RGBA, via *scratch) {
	const piece = 256 // rows; bounds the scratch memory
	t.bind()
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(pixels.Stride/4))
	r := pixels.Rect
	for y := 0; y < r.Dy(); y += piece {
		rows := min(piece, r.Dy()-y)
		data := pixels.Pix[y*pixels.Stride : (y+rows-1)*pixels.Stride+4*r.Dx()]
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, int32(at.X), int32(at.Y+y), int32(r.Dx()), int32(rows),
			gl.RGBA, gl.UNSIGNED_BYTE, via.hold(data))
	}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
}

func (t *texture) read() *image.RGBA {
	pixels := image.NewRGBA(image.Rectangle{Max: t.size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer)
	gl.ReadPixels(0, 0, int32(t.size.X), int32(t.size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels.Pix))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	return pixels
}

// release accepts a nil texture.
func (t *texture) release() {
	if t != nil {
		discard(gl.DeleteFramebuffers, t.framebuffer)
		for _, level := range t.levels {
			discard(gl.DeleteFramebuffers, level)
		}
		discard(gl.DeleteTextures, t.name)
	}
}

func (b *Backend) updateTextures(batch *driver.Batch) {
	for _, id := range batch.DestroyTextures {
		b.textures[id].release()
		delete(b.textures, id)
	}
	for _, t := range batch.CreateTextures {
		b.textures[t.ID].release()
		b.textures[t.ID] = newTexture(image.Pt(t.Width, t.Height), gl.RGBA8, t.Mipmaps)
		if t.Pixels != nil {
			b.textures[t.ID].write(image.Point{}, t.Pixels, &b.scratch)
		}
		b.textures[t.ID].updateMipmaps()
	}
	for _, patch := range batch.Patches {
		b.textures[patch.ID].write(patch.At, patch.Pixels, &b.scratch)
		b.textures[patch.ID].updateMipmaps()
	}
}
