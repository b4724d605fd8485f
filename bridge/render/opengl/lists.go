//go:build cgo || js

package opengl

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/internal/storage"
)

const wordsPerTexel = texelBytes / 4

// lists holds what all of a frame's draws read, end to end, so that it goes up together.
// That is the index lists in the order in which they are drawn, and then the cells of large shapes.
type lists struct {
	stream
	words  []uint32
	starts []int // of each pass
	cuts   []cut // those yet to be drawn are from nextCut on
	// firstCell is where the cells start. They are kept in cells until that is known.
	firstCell int
	cells     []uint32
	grid      grid

	next, nextCut int
	lo, hi        int // the words that the device has
}

// cut is a large shape, which is drawn as cells in place of its one quad.
type cut struct {
	at                int // its place in a list
	near, inside, end int // its cells, from the first cell
	opaque            bool
}

// gatherLists fills the lists, and sends them.
func (r *renderer) gatherLists(frame *driver.Frame) {
	l := &r.lists
	l.words, l.starts, l.cuts, l.cells, l.nextCut = l.words[:0], l.starts[:0], l.cuts[:0], l.cells[:0], 0
	for i := range frame.Passes {
		pass := &frame.Passes[i]
		l.starts = append(l.starts, len(l.words))
		_, stage := r.stageOf(pass)
		if stage.Clip.Empty() || !stage.HasView {
			continue
		}
		for _, light := range pass.Lights {
			l.words = append(l.words, light.Casters...)
		}
		for _, draw := range pass.Draws {
			l.findCuts(&draw, frame, &r.tables, &stage)
			l.words = append(l.words, draw.Indices...)
		}
	}
	for len(l.words)%wordsPerTexel != 0 {
		l.words = append(l.words, 0)
	}
	l.firstCell, l.words = len(l.words), append(l.words, l.cells...)
	l.load(&r.device, 0)
}

// findCuts cuts up the large shapes of the draw whose list comes next.
func (l *lists) findCuts(draw *driver.Draw, frame *driver.Frame, t *tables, stage *raster.Stage) {
	large := largeArea / (stage.PixelsPerMeter * stage.PixelsPerMeter)
	for i, index := range draw.Indices {
		if index&driver.Transient == 0 && t.largest < large {
			continue
		}
		in, points := t.outlineOf(index, frame)
		if points == nil || areaOf(in) < large || !l.grid.cut(in, points, frame.Alpha, stage) {
			continue
		}
		g, c := &l.grid, in.Color
		if draw.Texture != 0 && in.Flags&driver.Textured != 0 { // only the shape shader can texture it
			for row := range g.inside {
				g.near[row], g.inside[row] = g.near[row]|g.inside[row], 0
			}
		}
		near := len(l.cells)
		l.cells = g.appendRects(l.cells, &g.near, index)
		inside := len(l.cells)
		l.cells = g.appendRects(l.cells, &g.inside, uint32(c.R)|uint32(c.G)<<8|uint32(c.B)<<16|uint32(c.A)<<24)
		l.cuts = append(l.cuts, cut{len(l.words) + i, near, inside, len(l.cells), c.A == 255 && draw.Blend == driver.BlendAlpha})
	}
}

// load has the device hold the words from one on, or as many as it can.
func (l *lists) load(d *device, from int) {
	l.lo = from - from%wordsPerTexel
	l.hi = min(len(l.words), l.lo+d.texels*wordsPerTexel)
	l.fill(d, gl.Bytes(l.words[l.lo:l.hi]))
}

// drawList draws the next list with the program in use.
func (r *renderer) drawList(p *program, list []driver.Index) {
	l := &r.lists
	end := l.next + len(list)
	for ; l.nextCut < len(l.cuts) && l.cuts[l.nextCut].at < end; l.nextCut++ {
		c := &l.cuts[l.nextCut]
		r.drawWords(p, l.next, c.at, 1)
		r.drawWords(p, l.firstCell+c.near, l.firstCell+c.inside, wordsPerTexel)
		if l.next = c.at + 1; c.inside < c.end {
			gl.UseProgram(r.programs.fill.name)
			if c.opaque {
				gl.Disable(gl.BLEND)
			}
			r.drawWords(&r.programs.fill, l.firstCell+c.inside, l.firstCell+c.end, wordsPerTexel)
			gl.Enable(gl.BLEND)
			gl.UseProgram(p.name)
		}
	}
	r.drawWords(p, l.next, end, 1)
	l.next = end
}

// drawWords draws a quad for each index, or for each rectangle of cells.
func (r *renderer) drawWords(p *program, from, to, perQuad int) {
	for l := &r.lists; from < to; from = min(to, l.hi) {
		if from < l.lo || from >= l.hi {
			l.load(&r.device, from)
		}
		p.setInt("firstWord", from-l.lo)
		p.setInt("wordsPerQuad", perQuad)
		r.quads.draw(&r.device, (min(to, l.hi)-from)/perQuad)
		r.drawCalls++
	}
}

func (l *lists) endFrame() {
	if l.stream.endFrame() {
		storage.Shed(&l.words)
		storage.Shed(&l.cells)
	}
}
