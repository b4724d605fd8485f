//go:build cgo || js

package opengl

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/ecs/geom"
)

// longRun is the bytes from which a run pays for calls of its own.
const longRun = pieceBytes / 8

// scatter writes runs of texels all over a table. They go up packed together, and one draw puts them in
// their places. So the calls do not follow the number of runs, nor the bytes the size of the table.
type scatter struct {
	device  *device
	program *program
	quads   *quads
	staging stream

	packed []byte
	spans  []span
	lines  image.Rectangle // that the spans lie in
}

// span is a run within one line of the table. It fills a texel.
type span struct{ to, from, count, _ uint32 }

// write overwrites the texels from first on, by the next flush. Runs may overlap only where they agree.
func (s *scatter) write(t *table, first int, data []byte) {
	if len(data) >= longRun {
		t.array.writeRun(s.device, unitImage, first, data)
		if hi := min(first+len(data)/texelBytes, t.resizer.Moved()); first < hi {
			t.Copy(first, hi)
		}
		return
	}
	for len(data) > 0 {
		count := min(len(data)/texelBytes, arrayWidth-first%arrayWidth)
		if len(s.packed)+(len(s.spans)+count+1)*texelBytes > pieceBytes {
			s.flush(t)
		}
		s.spans = append(s.spans, span{to: uint32(first), from: uint32(len(s.packed) / texelBytes), count: uint32(count)})
		s.packed = append(s.packed, data[:count*texelBytes]...)
		s.lines = s.lines.Union(image.Rect(0, first/arrayWidth, arrayWidth, first/arrayWidth+1))
		first, data = first+count, data[count*texelBytes:]
	}
}

func (s *scatter) flush(t *table) {
	if len(s.spans) == 0 {
		return
	}
	gl.UseProgram(s.program.name)
	s.program.setInt("firstSpan", len(s.packed)/texelBytes)
	s.packed = append(s.packed, gl.Bytes(s.spans)...)
	s.staging.fill(s.device, s.packed)
	s.quads.bind()
	for _, array := range [...]*texture{t.array, t.next} {
		if array != nil {
			array.drawInto(s.lines)
			s.program.setPair("targetSize", vec(array.size), geom.Vec2{})
			s.quads.draw(s.device, len(s.spans))
		}
	}
	s.packed, s.spans, s.lines = s.packed[:0], s.spans[:0], image.Rectangle{}
}
