//go:build cgo

package opengl

import "github.com/go-gl/gl/v3.3-core/gl"

// What the core profile's bindings have no name for.
const (
	packInvertMesa = 0x8758
	alphaTest      = 0x0BC0
	polygonStipple = 0x0B42
)

// state resets what a host that shares the context may have left set. The rest, such as
// blending and most bindings, is set where it is used.
type state struct {
	disabled []uint32
	zeroed   []uint32 // pixel storage modes

	hasClipControl, hasQueryBuffer bool
}

// newState finds out what the context has beyond OpenGL 3.3 core.
func newState() state {
	s := state{
		disabled: []uint32{
			gl.DEPTH_TEST, gl.STENCIL_TEST, gl.SCISSOR_TEST, gl.CULL_FACE, gl.FRAMEBUFFER_SRGB, gl.DITHER,
			gl.PRIMITIVE_RESTART, gl.RASTERIZER_DISCARD, gl.COLOR_LOGIC_OP, gl.POLYGON_SMOOTH,
		},
		zeroed: []uint32{
			gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS,
			gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS,
		},
		hasClipControl: knows(gl.CLIP_ORIGIN),
		hasQueryBuffer: knows(gl.QUERY_BUFFER_BINDING),
	}
	for i := range uint32(integer(gl.MAX_CLIP_DISTANCES)) {
		s.disabled = append(s.disabled, gl.CLIP_DISTANCE0+i)
	}
	if integer(gl.CONTEXT_PROFILE_MASK)&gl.CONTEXT_COMPATIBILITY_PROFILE_BIT != 0 {
		s.disabled = append(s.disabled, alphaTest, polygonStipple)
	}
	if knows(packInvertMesa) {
		s.zeroed = append(s.zeroed, packInvertMesa)
	}
	return s
}

// knows reports whether the context has a state variable.
func knows(name uint32) bool {
	discardErrors()
	integer(name)
	return gl.GetError() == gl.NO_ERROR
}

// reset comes first in every call that draws or moves pixels.
func (s *state) reset() {
	discardErrors()
	for _, feature := range s.disabled {
		gl.Disable(feature)
	}
	for _, mode := range s.zeroed {
		gl.PixelStorei(mode, 0)
	}
	gl.PixelStorei(gl.PACK_ALIGNMENT, 4)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 4)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	gl.BindSampler(unitImage, 0) // the other units hold buffers, which have no sampler
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	gl.ColorMask(true, true, true, true)
	if s.hasClipControl {
		gl.ClipControl(gl.LOWER_LEFT, gl.NEGATIVE_ONE_TO_ONE)
	}
	if s.hasQueryBuffer {
		gl.BindBuffer(gl.QUERY_BUFFER, 0)
	}
}
