//go:build js

package gl

import (
	"errors"
	"syscall/js"

	"github.com/tandem2d/tandem/internal/webgl"
)

const (
	// Version is the first line of a shader.
	Version = "#version 300 es\n"
	// Browser says whether this is WebGL2.
	Browser = true
	// Advice is for a user whose device cannot run the renderer.
	Advice = "update the browser and the graphics driver, and turn hardware acceleration on"
)

// Context is one renderer's use of a canvas's context, until that is lost.
type Context struct {
	// Device says what does the drawing.
	Device string

	canvas   *webgl.Context
	losses   int
	hasTimer bool

	// methods are bound once, since a call by name has JavaScript decode that name.
	methods map[string]js.Value
	// objects are by name, and uniforms' locations are among them.
	objects   []js.Value
	free      []Object
	locations map[Object][]Object // by program
	// Data crosses in one buffer, of which these are views.
	bytes, uints, ints, floats js.Value
	room                       int
}

var active *Context

// Open fails if no window is open, or while its context is lost.
func Open() (*Context, error) {
	switch canvas := webgl.Current(); {
	case canvas == nil:
		return nil, errors.New("there is no WebGL2 context; open a window first, or use the soft renderer")
	case canvas.Lost():
		return nil, errors.New("the browser has taken the WebGL2 context away; try again once it is back, or reload the page")
	default:
		return open(canvas), nil
	}
}

func open(canvas *webgl.Context) *Context {
	active = &Context{
		canvas: canvas, losses: canvas.Losses(),
		methods: map[string]js.Value{}, objects: []js.Value{js.Null()}, locations: map[Object][]Object{},
	}
	device := renderer
	if call("getExtension", "WEBGL_debug_renderer_info").Truthy() {
		device = unmaskedRenderer
	}
	// All corners of a quad agree, and Direct3D and Metal can only emulate taking flat values from the last.
	if extension := call("getExtension", "WEBGL_provoking_vertex"); extension.Truthy() {
		extension.Call("provokingVertexWEBGL", firstVertexConvention)
	}
	active.Device = call("getParameter", device).String()
	active.hasTimer = call("getExtension", "EXT_disjoint_timer_query_webgl2").Truthy()
	call("disable", dither)
	return active
}

// Reset comes first in every call that draws or moves pixels. Only the window and other
// renderers can reach the context, so there is little to undo.
func (c *Context) Reset() {
	active = c
	Disable(SCISSOR_TEST)
	Disable(BLEND)
}

// Lost reports whether all that was made since Open is gone.
func (c *Context) Lost() bool {
	return c.losses != c.canvas.Losses() || c.method("isContextLost").Invoke().Bool()
}

// Reopen returns a new Context once a lost one is back, and otherwise nil.
func (c *Context) Reopen() *Context {
	if c.losses == c.canvas.Losses() || c.canvas.Lost() {
		return nil
	}
	return open(c.canvas)
}

// Close frees what Open made.
func (c *Context) Close() {
	if active == c {
		active = nil
	}
}

func (c *Context) method(name string) js.Value {
	method, bound := c.methods[name]
	if !bound {
		method = c.canvas.Get(name).Call("bind", c.canvas.Value)
		c.methods[name] = method
	}
	return method
}

func call(method string, args ...any) js.Value { return active.method(method).Invoke(args...) }

func (c *Context) add(object js.Value) (name Object) {
	if last := len(c.free) - 1; last >= 0 {
		name, c.free = c.free[last], c.free[:last]
		c.objects[name] = object
		return name
	}
	c.objects = append(c.objects, object)
	return Object(len(c.objects) - 1)
}

func (c *Context) remove(name Object) { c.objects[name], c.free = js.Null(), append(c.free, name) }

// hold copies data to the start of the views.
func (c *Context) hold(data []byte) {
	if len(data) > c.room {
		c.room = (len(data) + len(data)/2 + 3) &^ 3
		buffer := js.Global().Get("ArrayBuffer").New(c.room)
		view := func(class string) js.Value { return js.Global().Get(class).New(buffer) }
		c.bytes, c.uints, c.ints, c.floats = view("Uint8Array"), view("Uint32Array"), view("Int32Array"), view("Float32Array")
	}
	js.CopyBytesToJS(c.bytes, data)
}

// view returns the one for a type of number.
func (c *Context) view(scalar uint32) js.Value {
	switch scalar {
	case UNSIGNED_INT:
		return c.uints
	case INT:
		return c.ints
	case FLOAT:
		return c.floats
	default:
		return c.bytes
	}
}
