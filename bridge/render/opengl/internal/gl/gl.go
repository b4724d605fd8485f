//go:build cgo || js

// Package gl is the calls that OpenGL 3.3 core and WebGL2 have in common, as far as the renderer
// needs them. They go to the context that is current: in a browser, the one last opened or [Context.Reset].
//
// Nothing here writes into part of a buffer, since that makes some drivers wait for the draws that read it.
package gl

import "unsafe"

// Object names a texture, a program or the like. Zero is none, or the window's framebuffer.
type Object = uint32

// Kind is a kind of [Object].
type Kind int

// The kinds of object that [Create] makes.
const (
	Buffer Kind = iota
	Framebuffer
	Program
	Query
	Texture
	VertexArray
)

// Units is how many texture units the renderer may use.
const Units = 5

// Format is how a texture stores its texels, and how they are handed over.
type Format struct{ Internal, Channels, Type uint32 }

// Uniform is one that a program uses.
type Uniform struct {
	Location, Count int32
	Type            uint32
}

// Shape is what a type of uniform is made of. A bool is set as a float.
type Shape struct {
	Scalar        uint32 // FLOAT, INT or UNSIGNED_INT
	Columns, Rows int
}

// Shape returns the zero Shape for a uniform that holds no numbers.
func (u Uniform) Shape() Shape { return shapes[u.Type] }

var shapes = map[uint32]Shape{
	FLOAT: {FLOAT, 1, 1}, 0x8B50: {FLOAT, 1, 2}, 0x8B51: {FLOAT, 1, 3}, 0x8B52: {FLOAT, 1, 4},
	INT: {INT, 1, 1}, 0x8B53: {INT, 1, 2}, 0x8B54: {INT, 1, 3}, 0x8B55: {INT, 1, 4},
	UNSIGNED_INT: {UNSIGNED_INT, 1, 1}, 0x8DC6: {UNSIGNED_INT, 1, 2}, 0x8DC7: {UNSIGNED_INT, 1, 3}, 0x8DC8: {UNSIGNED_INT, 1, 4},
	0x8B56: {FLOAT, 1, 1}, 0x8B57: {FLOAT, 1, 2}, 0x8B58: {FLOAT, 1, 3}, 0x8B59: {FLOAT, 1, 4}, // bools
	0x8B5A: {FLOAT, 2, 2}, 0x8B65: {FLOAT, 2, 3}, 0x8B66: {FLOAT, 2, 4},
	0x8B67: {FLOAT, 3, 2}, 0x8B5B: {FLOAT, 3, 3}, 0x8B68: {FLOAT, 3, 4},
	0x8B69: {FLOAT, 4, 2}, 0x8B6A: {FLOAT, 4, 3}, 0x8B5C: {FLOAT, 4, 4},
}

// Bytes returns the memory of rows, which hold no pointers.
func Bytes[Row any](rows []Row) []byte {
	var row Row
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)))
}

// DiscardErrors forgets the errors so far. It gives up after a few, because a lost context may report one for ever.
func DiscardErrors() {
	for range 8 {
		if GetError() == NO_ERROR {
			return
		}
	}
}
