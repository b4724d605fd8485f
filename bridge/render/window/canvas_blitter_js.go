package window

import (
	"image"
	"syscall/js"

	"github.com/tandem2d/tandem/internal/webgl"
)

// blitter copies images to the canvas through a texture. Its objects are made on
// first use, and again after the context was lost.
type blitter struct {
	texture, framebuffer js.Value
	losses, maxSide      int
	pixels               js.Value
}

// blit stretches img over the canvas, whose size is target.
func (b *blitter) blit(gl *webgl.Context, img *image.RGBA, target image.Point) error {
	if gl.Lost() {
		return nil
	}
	if !b.texture.Truthy() || b.losses != gl.Losses() {
		limit := gl.Call("getParameter", gl.Get("MAX_TEXTURE_SIZE"))
		if limit.IsNull() { // lost just now
			return nil
		}
		b.texture, b.framebuffer, b.losses, b.maxSide = gl.Call("createTexture"), gl.Call("createFramebuffer"), gl.Losses(), limit.Int()
	}
	size := img.Rect.Size()
	if err := checkShown(size, b.maxSide); err != nil {
		return err
	}
	if !b.pixels.Truthy() || b.pixels.Length() != len(img.Pix) {
		b.pixels = global.Get("Uint8Array").New(len(img.Pix))
	}
	js.CopyBytesToJS(b.pixels, img.Pix)

	texture2D, read, rowLength := gl.Get("TEXTURE_2D"), gl.Get("READ_FRAMEBUFFER"), gl.Get("UNPACK_ROW_LENGTH")
	gl.Call("bindTexture", texture2D, b.texture)
	gl.Call("pixelStorei", rowLength, img.Stride/4)
	gl.Call("texImage2D", texture2D, 0, gl.Get("RGBA8"), size.X, size.Y, 0, gl.Get("RGBA"), gl.Get("UNSIGNED_BYTE"), b.pixels)
	gl.Call("pixelStorei", rowLength, 0)
	gl.Call("bindFramebuffer", read, b.framebuffer)
	gl.Call("framebufferTexture2D", read, gl.Get("COLOR_ATTACHMENT0"), texture2D, b.texture, 0)

	// An image's first row is its top and GL's is its bottom, so flip.
	gl.Call("bindFramebuffer", gl.Get("DRAW_FRAMEBUFFER"), nil)
	gl.Call("disable", gl.Get("SCISSOR_TEST"))
	gl.Call("blitFramebuffer", 0, 0, size.X, size.Y, 0, target.Y, target.X, 0, gl.Get("COLOR_BUFFER_BIT"), gl.Get("LINEAR"))
	return nil
}
