//go:build cgo || js

package opengl

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/internal/storage"
)

// WebGL2 has no buffer that a shader can index, so an array is a texture that is read like a page of text.
const (
	arrayWidth = 4096 // WIDTH in the shaders
	texelBytes = 16
)

var arrayFormat = gl.Format{Internal: gl.RGBA32UI, Channels: gl.RGBA_INTEGER, Type: gl.UNSIGNED_INT}

func newArray(d *device, texels int) *texture {
	return newTexture(d, image.Pt(arrayWidth, lines(texels)), arrayFormat, false)
}

// lines is how many the first texels of an array take up.
func lines(texels int) int { return (texels + arrayWidth - 1) / arrayWidth }

// writeRun binds an array, and overwrites its texels from first on.
func (t *texture) writeRun(d *device, unit, first int, data []byte) {
	t.bindTo(unit)
	for len(data) > 0 {
		at, texels := image.Pt(first%arrayWidth, first/arrayWidth), min(len(data), pieceBytes)/texelBytes
		size := image.Pt(min(texels, arrayWidth-at.X), 1)
		if size.X == arrayWidth {
			size.Y = texels / arrayWidth
		}
		texels = size.X * size.Y
		d.TexSubImage(image.Rectangle{Min: at, Max: at.Add(size)}, arrayFormat, data[:texels*texelBytes])
		first, data = first+texels, data[texels*texelBytes:]
	}
}

// stream is an array that is filled anew for each use.
type stream struct {
	unit   int
	array  *texture
	demand storage.Gauge
}

// fill leaves the array bound.
func (s *stream) fill(d *device, data []byte) {
	texels := len(data) / texelBytes
	if s.demand.Note(texels); s.array == nil || s.array.size.Y < lines(texels) {
		s.array.release()
		s.array = newArray(d, min(texels+texels/2+1, d.texels))
	}
	s.array.writeRun(d, s.unit, 0, data)
}

// endFrame frees an array that has long been too large, and reports that.
func (s *stream) endFrame() (freed bool) {
	if freed = s.demand.Ebbed(); freed {
		s.array.release()
		s.array = nil
	}
	return freed
}

// table is an array that keeps its texels from frame to frame.
type table struct {
	device      *device
	array, next *texture // next is what it is moving to, or nil
	texels      int
	resizer     storage.Resizer
}

func newTable(d *device) table {
	t := table{device: d, resizer: storage.Resizer{RowBytes: texelBytes, Limit: d.texels, OnDevice: true}}
	t.resize(0)
	return t
}

// resize makes room for so many texels, and takes any move a step further. The device
// copies what it holds, so moving uploads nothing.
func (t *table) resize(texels int) {
	texels = min(max(texels, arrayWidth/2), t.resizer.Limit)
	t.resizer.Resize(t, t.texels, texels)
	t.texels = texels
}

func (t *table) Allocate(texels int) { t.next = newArray(t.device, texels) }

// Copy takes whole lines, which is harmless since writes go to both arrays.
func (t *table) Copy(lo, hi int) {
	part := image.Rect(0, lo/arrayWidth, arrayWidth, lines(hi))
	gl.Disable(gl.SCISSOR_TEST)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.array.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, t.next.framebuffer)
	gl.BlitFramebuffer(part, part, gl.NEAREST)
}

func (t *table) Swap() {
	t.array.release()
	t.array, t.next = t.next, nil
}

func (t *table) release() {
	t.array.release()
	t.next.release()
}
