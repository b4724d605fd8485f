//go:build cgo

package opengl

import (
	"math/bits"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// allocateMipmaps gives the bound texture the memory of all its levels. They cannot be added
// later: Mesa moves a texture that gains levels, and its framebuffer would keep the old memory.
func (t *texture) allocateMipmaps() {
	t.levels = make([]uint32, bits.Len(uint(min(t.size.X, t.size.Y)))-1)
	// The shader blends two levels itself, since each has its own bounds for a region.
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, int32(len(t.levels)))
	for level := range int32(len(t.levels) + 1) {
		gl.TexImage2D(gl.TEXTURE_2D, level, gl.RGBA8, int32(t.size.X>>level), int32(t.size.Y>>level), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	}
	for i := range t.levels {
		t.levels[i] = generate(gl.GenFramebuffers)
		gl.BindFramebuffer(gl.FRAMEBUFFER, t.levels[i])
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.name, int32(i+1))
	}
}

// updateMipmaps fills each level from the one before, and accepts a nil texture. GenerateMipmap
// would not do: it may stretch a level of odd size, which mixes the regions of an atlas.
func (t *texture) updateMipmaps() {
	if t == nil || t.levels == nil {
		return
	}
	gl.Disable(gl.SCISSOR_TEST)
	from, width, height := t.framebuffer, int32(t.size.X), int32(t.size.Y)
	for _, to := range t.levels {
		width, height = width/2, height/2
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
		gl.BlitFramebuffer(0, 0, 2*width, 2*height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.LINEAR)
		from = to
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
}
