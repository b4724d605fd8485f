//go:build cgo

package gl

import (
	"errors"
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"
)

const (
	// Version is the first line of a shader.
	Version = "#version 330 core\n"
	// Browser says whether this is WebGL2.
	Browser = false
	// Advice is for a user whose device cannot run the renderer.
	Advice = "update the graphics driver, set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's software one, or use the soft renderer"
)

// What the core profile's bindings have no name for.
const (
	packInvertMesa = 0x8758
	alphaTest      = 0x0BC0
	polygonStipple = 0x0B42
)

var errNoContext = errors.New("no OpenGL context is current on this thread; " +
	"open a window first, on the same thread, or use the soft renderer")

// Context is one renderer's use of a context, which it may share with a host.
type Context struct {
	// Device says what does the drawing.
	Device string

	disabled                       []uint32
	zeroed                         []uint32 // pixel storage modes
	hasClipControl, hasQueryBuffer bool

	unpack  Object
	scratch []byte
	// These receive GL's answers; a local variable would escape to the heap.
	result  *uint64
	running *int32
}

// Open fails if the thread has no context, or one older than OpenGL 3.3.
func Open() (*Context, error) {
	if lacksContext() {
		return nil, errNoContext
	}
	if err := gl.Init(); err != nil {
		return nil, fmt.Errorf("OpenGL 3.3 is not available (%w is missing); %s", err, Advice)
	}
	if err := checkVersion(gl.GoStr(gl.GetString(gl.VERSION))); err != nil {
		return nil, err
	}
	c := &Context{
		Device: gl.GoStr(gl.GetString(gl.RENDERER)),
		disabled: []uint32{
			gl.BLEND, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.SCISSOR_TEST, gl.CULL_FACE, gl.FRAMEBUFFER_SRGB, gl.DITHER,
			gl.PRIMITIVE_RESTART, gl.RASTERIZER_DISCARD, gl.COLOR_LOGIC_OP, gl.POLYGON_SMOOTH,
		},
		zeroed: []uint32{
			gl.PACK_ROW_LENGTH, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS,
			gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SWAP_BYTES,
		},
		hasClipControl: knows(gl.CLIP_ORIGIN),
		hasQueryBuffer: knows(gl.QUERY_BUFFER_BINDING),
		unpack:         Create(Buffer),
		result:         new(uint64),
		running:        new(int32),
	}
	for i := range uint32(GetInteger(gl.MAX_CLIP_DISTANCES)) {
		c.disabled = append(c.disabled, gl.CLIP_DISTANCE0+i)
	}
	if GetInteger(gl.CONTEXT_PROFILE_MASK)&gl.CONTEXT_COMPATIBILITY_PROFILE_BIT != 0 {
		c.disabled = append(c.disabled, alphaTest, polygonStipple)
	}
	if knows(packInvertMesa) {
		c.zeroed = append(c.zeroed, packInvertMesa)
	}
	return c, nil
}

func checkVersion(version string) error {
	if version == "" {
		return errNoContext
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || major < 3 || major == 3 && minor < 3 {
		return fmt.Errorf("OpenGL 3.3 is needed, but the context is %q; %s", version, Advice)
	}
	return nil
}

// knows reports whether the context has a state variable.
func knows(name uint32) bool {
	DiscardErrors()
	GetInteger(name)
	return GetError() == NO_ERROR
}

// Reset undoes what a host may have left set. It comes first in every call that draws or moves
// pixels. The rest, such as the blend function and most bindings, is set where it is used.
func (c *Context) Reset() {
	for _, feature := range c.disabled {
		gl.Disable(feature)
	}
	for _, mode := range c.zeroed {
		gl.PixelStorei(mode, 0)
	}
	gl.PixelStorei(gl.PACK_ALIGNMENT, 4)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 4)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	for unit := range uint32(Units) {
		gl.BindSampler(unit, 0)
	}
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	gl.ColorMask(true, true, true, true)
	gl.BlendEquation(gl.FUNC_ADD)
	gl.DepthMask(true)
	gl.DepthFunc(gl.LESS)
	gl.DepthRange(0, 1)
	gl.ClearDepth(1)
	if c.hasClipControl {
		gl.ClipControl(gl.LOWER_LEFT, gl.NEGATIVE_ONE_TO_ONE)
	}
	if c.hasQueryBuffer {
		gl.BindBuffer(gl.QUERY_BUFFER, 0)
	}
}

// Lost reports whether all that was made since Open is gone. Only a browser does that.
func (c *Context) Lost() bool { return false }

// Reopen returns a new Context once a lost one is back, and otherwise nil.
func (c *Context) Reopen() *Context { return nil }

// Close frees what Open made.
func (c *Context) Close() { Delete(Buffer, c.unpack) }
