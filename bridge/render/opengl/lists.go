//go:build cgo || js

package opengl

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

const indicesPerTexel = texelBytes / sizeof.Index

// lists holds all of a frame's index lists end to end, so that they go up together.
type lists struct {
	stream
	indices []driver.Index
	starts  []int // of each pass
	next    int   // where the next list of the pass starts
	lo, hi  int   // the part that the device has
}

// gather lays the lists out in the order in which they are drawn.
func (l *lists) gather(frame *driver.Frame) {
	l.indices, l.starts, l.lo, l.hi = l.indices[:0], l.starts[:0], 0, 0
	for i := range frame.Passes {
		l.starts = append(l.starts, len(l.indices))
		for _, light := range frame.Passes[i].Lights {
			l.indices = append(l.indices, light.Casters...)
		}
		for _, draw := range frame.Passes[i].Draws {
			l.indices = append(l.indices, draw.Indices...)
		}
	}
	for len(l.indices)%indicesPerTexel != 0 {
		l.indices = append(l.indices, 0)
	}
}

// load has the device hold the indices from one on, or as many as it can.
func (l *lists) load(d *device, from int) {
	if from < l.lo || from >= l.hi {
		l.lo = from - from%indicesPerTexel
		l.hi = min(len(l.indices), l.lo+d.texels*indicesPerTexel)
		l.fill(d, gl.Bytes(l.indices[l.lo:l.hi]))
	}
}
