//go:build cgo

package opengl

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/internal/storage"
)

// texelBytes is the size of the widest texel, of which an instance takes six.
const texelBytes = 16

// The texture units. Each of the two sets of tables takes three in a row.
const (
	unitImage = iota
	unitIndices
	unitInstances
	unitPoints
	unitGroups
	unitTransientInstances
	unitTransientPoints
	unitTransientGroups
)

// buffer is a GL buffer that shaders read as a texture.
type buffer struct {
	name, texture uint32
	unit, format  uint32
	size          int // in bytes
	// next is the buffer that this one is moving to, or 0.
	next     uint32
	nextSize int
	resizer  storage.Resizer
}

// rowBytes is the unit in which a buffer is resized: the narrowest texel of a table.
const rowBytes = 8

func newBuffer(unit, format uint32, limit int) buffer {
	b := buffer{texture: generate(gl.GenTextures), unit: unit, format: format}
	b.resizer = storage.Resizer{RowBytes: rowBytes, Limit: limit / rowBytes, OnDevice: true}
	b.resize(0)
	return b
}

func (b *buffer) bind() {
	gl.ActiveTexture(gl.TEXTURE0 + b.unit)
	gl.BindTexture(gl.TEXTURE_BUFFER, b.texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, b.format, b.name)
}

// resize makes the buffer hold size bytes, and takes any move a step further. The device
// copies what it holds, so moving uploads nothing.
func (b *buffer) resize(size int) {
	b.resizer.Resize(b, b.size/rowBytes, max(size, texelBytes)/rowBytes)
}

func (b *buffer) Allocate(rows int) {
	b.next, b.nextSize = generate(gl.GenBuffers), rows*rowBytes
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.next)
	gl.BufferData(gl.COPY_WRITE_BUFFER, b.nextSize, nil, gl.DYNAMIC_DRAW)
}

func (b *buffer) Copy(lo, hi int) {
	gl.BindBuffer(gl.COPY_READ_BUFFER, b.name)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.next)
	gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, lo*rowBytes, lo*rowBytes, (hi-lo)*rowBytes)
}

func (b *buffer) Swap() {
	discard(gl.DeleteBuffers, b.name)
	b.name, b.size, b.next = b.next, b.nextSize, 0
	b.bind()
}

// write overwrites part of the buffer.
func (b *buffer) write(offset int, data []byte, via *scratch) {
	const piece = 1 << 20 // bounds the scratch memory
	lo, hi := offset/rowBytes, min((offset+len(data))/rowBytes, b.resizer.Moved())
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.name)
	for len(data) > 0 {
		size := min(len(data), piece)
		gl.BufferSubData(gl.COPY_WRITE_BUFFER, offset, size, via.hold(data[:size]))
		offset, data = offset+size, data[size:]
	}
	if lo < hi {
		b.Copy(lo, hi)
	}
}

// replace gives the buffer new storage, so it need not wait for draws that read the old.
func (b *buffer) replace(data []byte, via *scratch) {
	if len(data) == 0 {
		return
	}
	b.size = len(data)
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, b.name)
	gl.BufferData(gl.COPY_WRITE_BUFFER, b.size, via.hold(data), gl.STREAM_DRAW)
	b.bind()
}

func (b *buffer) release() {
	discard(gl.DeleteTextures, b.texture)
	discard(gl.DeleteBuffers, b.name)
	discard(gl.DeleteBuffers, b.next)
}

// scratch is the memory that data crosses to C in. A caller's slice may be part
// of a struct that also holds pointers, which cgo answers with a panic.
type scratch struct {
	bytes  []byte
	groups []group
}

func (s *scratch) hold(data []byte) unsafe.Pointer {
	s.bytes = append(s.bytes[:0], data...)
	return unsafe.Pointer(unsafe.SliceData(s.bytes))
}

// bytesOf returns the memory of rows, which hold no pointers.
func bytesOf[Row any](rows []Row) []byte {
	var row Row
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)))
}
