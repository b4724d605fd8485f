//go:build cgo || js

package opengl

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// texture is an image that can be read and drawn into. Its top row comes first,
// as in package image, so only the copy to the window flips anything.
type texture struct {
	name, framebuffer gl.Object
	size              image.Point
	levels            []gl.Object // the framebuffers of its mipmaps
}

var (
	colorFormat = gl.Format{Internal: gl.RGBA8, Channels: gl.RGBA, Type: gl.UNSIGNED_BYTE}
	depthFormat = gl.Format{Internal: gl.DEPTH_COMPONENT32F, Channels: gl.DEPTH_COMPONENT, Type: gl.FLOAT}
)

// newTexture leaves the texels undefined. It binds the texture and its framebuffer.
func newTexture(d *device, size image.Point, format gl.Format, mipmaps bool) *texture {
	d.watch()
	t := &texture{name: gl.Create(gl.Texture), framebuffer: gl.Create(gl.Framebuffer), size: size}
	t.bind()
	filter, attachment := gl.NEAREST, uint32(gl.COLOR_ATTACHMENT0)
	switch format {
	case colorFormat:
		filter = gl.LINEAR
	case depthFormat:
		attachment = gl.DEPTH_ATTACHMENT
	}
	gl.TexParameter(gl.TEXTURE_MIN_FILTER, filter)
	gl.TexParameter(gl.TEXTURE_MAG_FILTER, filter)
	gl.TexParameter(gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameter(gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	if mipmaps {
		t.allocateMipmaps()
	} else {
		gl.TexImage(0, size, format)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.FramebufferTexture(attachment, t.name, 0)
	return t
}

func (t *texture) bind() { t.bindTo(unitImage) }

func (t *texture) bindTo(unit int) { gl.BindTexture(unit, t.name) }

// drawInto sends what follows to the part clip of t.
func (t *texture) drawInto(clip image.Rectangle) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Viewport(image.Rectangle{Max: t.size})
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(clip)
}

func clearTo(r, g, b, a float32) {
	gl.ClearColor(r, g, b, a)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func (r *renderer) write(t *texture, at image.Point, pixels *image.RGBA) {
	t.bind()
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	for y, rows := 0, pieceBytes/(4*width); y < height; y += rows {
		part := image.Rect(0, y, width, min(y+rows, height))
		r.pixels = r.pixels[:0]
		for row := part.Min.Y; row < part.Max.Y; row++ {
			r.pixels = append(r.pixels, pixels.Pix[row*pixels.Stride:][:4*width]...)
		}
		r.device.TexSubImage(part.Add(at), colorFormat, r.pixels)
	}
}

func (t *texture) read() *image.RGBA {
	pixels := image.NewRGBA(image.Rectangle{Max: t.size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer)
	gl.ReadPixels(pixels)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	return pixels
}

// release accepts a nil texture.
func (t *texture) release() {
	if t != nil {
		gl.Delete(gl.Framebuffer, t.framebuffer)
		for _, level := range t.levels {
			gl.Delete(gl.Framebuffer, level)
		}
		gl.Delete(gl.Texture, t.name)
	}
}

func (r *renderer) updateTextures(batch *driver.Batch) {
	for _, id := range batch.DestroyTextures {
		r.textures[id].release()
		delete(r.textures, id)
	}
	for _, t := range batch.CreateTextures {
		r.textures[t.ID].release()
		r.textures[t.ID] = newTexture(&r.device, image.Pt(t.Width, t.Height), colorFormat, t.Mipmaps)
		if t.Pixels != nil {
			r.write(r.textures[t.ID], image.Point{}, t.Pixels)
		} else {
			gl.Disable(gl.SCISSOR_TEST)
			clearTo(0, 0, 0, 0)
		}
		r.textures[t.ID].updateMipmaps()
	}
	for _, patch := range batch.Patches {
		r.write(r.textures[patch.ID], patch.At, patch.Pixels)
		r.textures[patch.ID].updateMipmaps()
	}
}
