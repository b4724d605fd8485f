//go:build js

//nolint:revive // desktop.go documents the functions
package gl

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"syscall/js"
	"time"
)

// While the context is lost, WebGL ignores all calls and answers every question with null.

const (
	triangles             = 0x0004
	dither                = 0x0BD0
	texture2D             = 0x0DE1
	renderer              = 0x1F01
	texture0              = 0x84C0
	queryResult           = 0x8866
	queryResultAvailable  = 0x8867
	elementArrayBuffer    = 0x8893
	timeElapsed           = 0x88BF
	staticDraw            = 0x88E4
	compileStatus         = 0x8B81
	linkStatus            = 0x8B82
	activeUniforms        = 0x8B86
	firstVertexConvention = 0x8E4D
	unmaskedRenderer      = 0x9246
)

func (k Kind) class() string {
	return [...]string{
		Buffer: "Buffer", Framebuffer: "Framebuffer", Program: "Program", Query: "Query", Texture: "Texture", VertexArray: "VertexArray",
	}[k]
}

func Create(kind Kind) Object { return active.add(call("create" + kind.class())) }

func Delete(kind Kind, name Object) {
	if name == 0 {
		return
	}
	call("delete"+kind.class(), object(name))
	for _, location := range active.locations[name] {
		active.remove(location)
	}
	delete(active.locations, name)
	active.remove(name)
}

func object(name Object) js.Value { return active.objects[name] }

func number(answer js.Value) int {
	if answer.IsNull() {
		return 0
	}
	return answer.Int()
}

func Enable(feature uint32)                      { call("enable", feature) }
func Disable(feature uint32)                     { call("disable", feature) }
func GetError() uint32                           { return uint32(call("getError").Int()) }
func GetInteger(name uint32) int                 { return number(call("getParameter", name)) }
func BindFramebuffer(target uint32, name Object) { call("bindFramebuffer", target, object(name)) }
func BindVertexArray(name Object)                { call("bindVertexArray", object(name)) }
func UseProgram(name Object)                     { call("useProgram", object(name)) }
func BlendFuncSeparate(s, d, sa, da uint32)      { call("blendFuncSeparate", s, d, sa, da) }
func ClearColor(r, g, b, a float32)              { call("clearColor", r, g, b, a) }
func Clear(mask uint32)                          { call("clear", mask) }
func TexParameter(name uint32, value int)        { call("texParameteri", texture2D, name, value) }
func Viewport(r image.Rectangle)                 { call("viewport", r.Min.X, r.Min.Y, r.Dx(), r.Dy()) }
func Scissor(r image.Rectangle)                  { call("scissor", r.Min.X, r.Min.Y, r.Dx(), r.Dy()) }
func Uniform1i(location int32, v int)            { call("uniform1i", object(Object(location)), v) }
func DrawElements(count int)                     { call("drawElements", triangles, count, UNSIGNED_INT, 0) }
func DrawArrays(count int)                       { call("drawArrays", triangles, 0, count) }
func EndTimer()                                  { call("endQuery", timeElapsed) }

func BindTexture(unit int, name Object) {
	call("activeTexture", texture0+unit)
	call("bindTexture", texture2D, object(name))
}

func TexImage(level int, size image.Point, f Format) {
	call("texImage2D", texture2D, level, f.Internal, size.X, size.Y, 0, f.Channels, f.Type, nil)
}

// TexSubImage needs no buffer here, since a browser queues the data with the call.
func (c *Context) TexSubImage(r image.Rectangle, f Format, data []byte) {
	c.hold(data)
	call("texSubImage2D", texture2D, 0, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), f.Channels, f.Type, c.view(f.Type), 0)
}

func FramebufferTexture(attachment uint32, texture Object, level int) {
	call("framebufferTexture2D", FRAMEBUFFER, attachment, texture2D, object(texture), level)
}

func BlitFramebuffer(from, to image.Rectangle, filter uint32) {
	call("blitFramebuffer", from.Min.X, from.Min.Y, from.Max.X, from.Max.Y, to.Min.X, to.Min.Y, to.Max.X, to.Max.Y, COLOR_BUFFER_BIT, filter)
}

func ReadPixels(into *image.RGBA) {
	pixels := js.Global().Get("Uint8Array").New(len(into.Pix))
	call("readPixels", 0, 0, into.Rect.Dx(), into.Rect.Dy(), RGBA, UNSIGNED_BYTE, pixels)
	js.CopyBytesToGo(into.Pix, pixels)
}

func SetElements(buffer Object, elements []uint32) {
	data := js.Global().Get("Uint8Array").New(len(Bytes(elements)))
	js.CopyBytesToJS(data, Bytes(elements))
	call("bindBuffer", elementArrayBuffer, object(buffer))
	call("bufferData", elementArrayBuffer, data, staticDraw)
}

func AttachShader(program Object, stage uint32, source string) error {
	shader := call("createShader", stage)
	if shader.IsNull() || object(program).IsNull() { // which the calls below would throw at
		return errors.New("the context is lost")
	}
	defer call("deleteShader", shader)
	call("shaderSource", shader, source)
	call("compileShader", shader)
	call("attachShader", object(program), shader)
	return outcome("Shader", shader, compileStatus)
}

func LinkProgram(program Object) (map[string]Uniform, error) {
	p, uniforms := object(program), map[string]Uniform{}
	call("linkProgram", p)
	if err := outcome("Program", p, linkStatus); err != nil {
		return nil, err
	}
	for i := range number(call("getProgramParameter", p, activeUniforms)) {
		info := call("getActiveUniform", p, i)
		if info.IsNull() {
			break
		}
		if location := call("getUniformLocation", p, info.Get("name")); !location.IsNull() {
			name := active.add(location)
			active.locations[program] = append(active.locations[program], name)
			uniforms[info.Get("name").String()] = Uniform{int32(name), int32(info.Get("size").Int()), uint32(info.Get("type").Int())}
		}
	}
	return uniforms, nil
}

func outcome(class string, of js.Value, status uint32) error {
	if call("get"+class+"Parameter", of, status).Truthy() {
		return nil
	}
	return errors.New(strings.Trim(call("get"+class+"InfoLog", of).String(), "\x00\n "))
}

// WebGL ignores the arguments that a method does not take.
func Uniformf(location int32, n int, v [4]float32) {
	call([...]string{1: "uniform1f", "uniform2f", "uniform3f", "uniform4f"}[n], object(Object(location)), v[0], v[1], v[2], v[3])
}

func Setter(u Uniform) func(bits []uint32) {
	c, s, location := active, u.Shape(), object(Object(u.Location))
	if s.Columns == 1 {
		set := c.method(fmt.Sprint("uniform", s.Rows, map[uint32]string{FLOAT: "fv", INT: "iv", UNSIGNED_INT: "uiv"}[s.Scalar]))
		return func(bits []uint32) { c.hold(Bytes(bits)); set.Invoke(location, c.view(s.Scalar), 0, len(bits)) }
	}
	size := fmt.Sprint(s.Columns)
	if s.Rows != s.Columns {
		size += fmt.Sprint("x", s.Rows)
	}
	set := c.method("uniformMatrix" + size + "fv")
	return func(bits []uint32) { c.hold(Bytes(bits)); set.Invoke(location, false, c.floats, 0, len(bits)) }
}

func (c *Context) BeginTimer(query Object) (begun bool) {
	if begun = c.hasTimer && !object(query).IsNull(); begun {
		call("beginQuery", timeElapsed, object(query))
	}
	return begun
}

func (c *Context) TimerResult(query Object) (elapsed time.Duration, available bool) {
	if !call("getQueryParameter", object(query), queryResultAvailable).Truthy() {
		return 0, false
	}
	return time.Duration(number(call("getQueryParameter", object(query), queryResult))), true
}
