//go:build cgo

//nolint:revive // the plain calls need no comments
package gl

import (
	"errors"
	"image"
	"strings"
	"time"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Create makes an object.
func Create(kind Kind) (name Object) {
	if kind == Program {
		return gl.CreateProgram()
	}
	[...]func(int32, *uint32){
		Buffer: gl.GenBuffers, Framebuffer: gl.GenFramebuffers, Query: gl.GenQueries, Texture: gl.GenTextures, VertexArray: gl.GenVertexArrays,
	}[kind](1, &name)
	return name
}

// Delete frees an object, and ignores zero.
func Delete(kind Kind, name Object) {
	if kind == Program {
		gl.DeleteProgram(name)
		return
	}
	[...]func(int32, *uint32){
		Buffer: gl.DeleteBuffers, Framebuffer: gl.DeleteFramebuffers, Query: gl.DeleteQueries, Texture: gl.DeleteTextures, VertexArray: gl.DeleteVertexArrays,
	}[kind](1, &name)
}

func Enable(feature uint32)                      { gl.Enable(feature) }
func Disable(feature uint32)                     { gl.Disable(feature) }
func GetError() uint32                           { return gl.GetError() }
func BindFramebuffer(target uint32, name Object) { gl.BindFramebuffer(target, name) }
func BindVertexArray(name Object)                { gl.BindVertexArray(name) }
func UseProgram(name Object)                     { gl.UseProgram(name) }
func BlendFuncSeparate(s, d, sa, da uint32)      { gl.BlendFuncSeparate(s, d, sa, da) }
func ClearColor(r, g, b, a float32)              { gl.ClearColor(r, g, b, a) }
func Clear(mask uint32)                          { gl.Clear(mask) }
func TexParameter(name uint32, value int)        { gl.TexParameteri(gl.TEXTURE_2D, name, int32(value)) }
func Viewport(r image.Rectangle)                 { gl.Viewport(box(r)) }
func Scissor(r image.Rectangle)                  { gl.Scissor(box(r)) }
func Uniform1i(location int32, v int)            { gl.Uniform1i(location, int32(v)) }

func box(r image.Rectangle) (x, y, width, height int32) {
	return int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())
}

// GetInteger returns a state variable.
func GetInteger(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

// BindTexture also makes the unit the one whose texture other calls act on.
func BindTexture(unit int, name Object) {
	gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	gl.BindTexture(gl.TEXTURE_2D, name)
}

// TexImage gives a level of the bound texture its memory.
func TexImage(level int, size image.Point, f Format) {
	gl.TexImage2D(gl.TEXTURE_2D, int32(level), int32(f.Internal), int32(size.X), int32(size.Y), 0, f.Channels, f.Type, nil)
}

// TexSubImage overwrites part of the bound texture. The data goes into new storage, from which the
// device copies it in its turn, so the call need not wait for draws that read the texture.
func (c *Context) TexSubImage(r image.Rectangle, f Format, data []byte) {
	// A caller's slice may be part of a struct that also holds pointers, which cgo answers with a panic.
	c.scratch = append(c.scratch[:0], data...)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, c.unpack)
	gl.BufferData(gl.PIXEL_UNPACK_BUFFER, len(data), unsafe.Pointer(&c.scratch[0]), gl.STREAM_DRAW)
	x, y, width, height := box(r)
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, f.Channels, f.Type, nil)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
}

// FramebufferTexture makes a level of a texture all that the bound framebuffer has.
func FramebufferTexture(attachment uint32, texture Object, level int) {
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, int32(level))
	if attachment == DEPTH_ATTACHMENT { // before OpenGL 4.1, it would be incomplete
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	}
}

// BlitFramebuffer copies colours. A rectangle whose corners are swapped flips them.
func BlitFramebuffer(from, to image.Rectangle, filter uint32) {
	gl.BlitFramebuffer(int32(from.Min.X), int32(from.Min.Y), int32(from.Max.X), int32(from.Max.Y),
		int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), gl.COLOR_BUFFER_BIT, filter)
}

// ReadPixels fills a new image from the framebuffer that is bound for reading.
func ReadPixels(into *image.RGBA) {
	x, y, width, height := box(into.Rect)
	gl.ReadPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(into.Pix))
}

// SetElements fills a buffer, and makes it the elements of the bound vertex array.
func SetElements(buffer Object, elements []uint32) {
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, len(Bytes(elements)), gl.Ptr(elements), gl.STATIC_DRAW)
}

// DrawElements draws triangles from the first count elements.
func DrawElements(count int) {
	gl.DrawElementsWithOffset(gl.TRIANGLES, int32(count), gl.UNSIGNED_INT, 0)
}

// DrawArrays draws triangles from the first count vertices.
func DrawArrays(count int) { gl.DrawArrays(gl.TRIANGLES, 0, int32(count)) }

// AttachShader compiles a stage of a program. Its error is the compiler's log.
func AttachShader(program Object, stage uint32, source string) error {
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader) // it lives on until its program is deleted
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(program, shader)
	return outcome(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// LinkProgram returns the uniforms that the program uses, or the linker's log.
func LinkProgram(program Object) (map[string]Uniform, error) {
	gl.LinkProgram(program)
	if err := outcome(program, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); err != nil {
		return nil, err
	}
	var count, longest int32
	gl.GetProgramiv(program, gl.ACTIVE_UNIFORMS, &count)
	gl.GetProgramiv(program, gl.ACTIVE_UNIFORM_MAX_LENGTH, &longest)
	name, uniforms := make([]byte, longest+1), map[string]Uniform{}
	for i := range uint32(count) {
		var length int32
		var u Uniform
		gl.GetActiveUniform(program, i, int32(len(name)), &length, &u.Count, &u.Type, &name[0])
		if u.Location = gl.GetUniformLocation(program, &name[0]); u.Location >= 0 { // a block's members have none
			uniforms[string(name[:length])] = u
		}
	}
	return uniforms, nil
}

// outcome returns the log of a shader or program whose status is false.
func outcome(name, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var succeeded, length int32
	if get(name, status, &succeeded); succeeded != gl.FALSE {
		return nil
	}
	get(name, gl.INFO_LOG_LENGTH, &length)
	log := make([]byte, length+1)
	getLog(name, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

// Uniformf gives a float or a vector of the program in use the first n numbers.
func Uniformf(location int32, n int, v [4]float32) {
	switch n {
	case 1:
		gl.Uniform1f(location, v[0])
	case 2:
		gl.Uniform2f(location, v[0], v[1])
	case 3:
		gl.Uniform3f(location, v[0], v[1], v[2])
	case 4:
		gl.Uniform4f(location, v[0], v[1], v[2], v[3])
	}
}

// Setter returns a function that gives a uniform of the program in use the bits of all its numbers.
func Setter(u Uniform) func(bits []uint32) {
	switch s := u.Shape(); {
	case s.Scalar == INT:
		return setter(u, [...]func(int32, int32, *int32){gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv}[s.Rows-1])
	case s.Scalar == UNSIGNED_INT:
		return setter(u, [...]func(int32, int32, *uint32){gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv, gl.Uniform4uiv}[s.Rows-1])
	case s.Columns == 1:
		return setter(u, [...]func(int32, int32, *float32){gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[s.Rows-1])
	default:
		set := [3][3]func(int32, int32, bool, *float32){
			{gl.UniformMatrix2fv, gl.UniformMatrix2x3fv, gl.UniformMatrix2x4fv},
			{gl.UniformMatrix3x2fv, gl.UniformMatrix3fv, gl.UniformMatrix3x4fv},
			{gl.UniformMatrix4x2fv, gl.UniformMatrix4x3fv, gl.UniformMatrix4fv},
		}[s.Columns-2][s.Rows-2]
		return setter(u, func(location, count int32, first *float32) { set(location, count, false, first) })
	}
}

func setter[T int32 | uint32 | float32](u Uniform, set func(location, count int32, first *T)) func([]uint32) {
	return func(bits []uint32) { set(u.Location, u.Count, (*T)(unsafe.Pointer(&bits[0]))) }
}

// BeginTimer starts a query, unless the host is running one: only one can run.
func (c *Context) BeginTimer(query Object) (begun bool) {
	if gl.GetQueryiv(gl.TIME_ELAPSED, gl.CURRENT_QUERY, c.running); *c.running == 0 {
		gl.BeginQuery(gl.TIME_ELAPSED, query)
	}
	return *c.running == 0
}

// EndTimer ends the query that was begun.
func EndTimer() { gl.EndQuery(gl.TIME_ELAPSED) }

// TimerResult does not wait for a query that the device has yet to reach.
func (c *Context) TimerResult(query Object) (elapsed time.Duration, available bool) {
	if gl.GetQueryObjectui64v(query, gl.QUERY_RESULT_AVAILABLE, c.result); *c.result == gl.FALSE {
		return 0, false
	}
	gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, c.result)
	return time.Duration(*c.result), true
}
