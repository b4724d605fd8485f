//go:build cgo || js

package opengl

import (
	"image"
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

// allocateMipmaps gives the bound texture the memory of all its levels. They cannot be added
// later: Mesa moves a texture that gains levels, and its framebuffer would keep the old memory.
func (t *texture) allocateMipmaps() {
	t.levels = make([]gl.Object, bits.Len(uint(min(t.size.X, t.size.Y)))-1)
	// The shader blends two levels itself, since each has its own bounds for a region.
	gl.TexParameter(gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST)
	gl.TexParameter(gl.TEXTURE_MAX_LEVEL, len(t.levels))
	for level := range len(t.levels) + 1 {
		gl.TexImage(level, t.size.Div(1<<level), colorFormat)
	}
	for i := range t.levels {
		t.levels[i] = gl.Create(gl.Framebuffer)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.levels[i])
		gl.FramebufferTexture(gl.COLOR_ATTACHMENT0, t.name, i+1)
	}
}

// updateMipmaps fills each level from the one before, and accepts a nil texture. GenerateMipmap
// would not do: it may stretch a level of odd size, which mixes the regions of an atlas.
func (t *texture) updateMipmaps() {
	if t == nil || t.levels == nil {
		return
	}
	gl.Disable(gl.SCISSOR_TEST)
	from, size := t.framebuffer, t.size
	for _, to := range t.levels {
		size = size.Div(2)
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
		gl.BlitFramebuffer(image.Rectangle{Max: size.Mul(2)}, image.Rectangle{Max: size}, gl.LINEAR)
		from = to
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
}
