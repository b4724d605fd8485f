package render

import (
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
)

// drawList is what one viewer draws, in order.
type drawList struct {
	indices []driver.Index
	spans   []span
	current paint // of the last span
}

// span is a stretch of a list that takes one draw call.
type span struct {
	start int
	paint
}

// drawLists turns a canvas's commands into one list for each viewer.
type drawLists struct {
	sorter sorter
	lists  []drawList
}

// fill deals the commands out by their viewer bits, and returns how many indices that made.
func (d *drawLists) fill(c *Canvas) (indices int) {
	d.lists = storage.Lengthened(d.lists, len(c.viewers))
	lists := d.lists[:len(c.viewers)]
	for i := range lists {
		l := &lists[i]
		l.indices, l.spans, l.current = l.indices[:0], append(l.spans[:0], span{}), paint{}
	}
	for _, entry := range d.sorter.sort(c.commands, c.depths) {
		cmd := &c.commands[uint32(entry)]
		for rest := cmd.viewers; rest != 0; rest &= rest - 1 {
			l := &lists[int(cmd.word)*64+bits.TrailingZeros64(rest)]
			if l.current != cmd.paint {
				l.repaint(cmd.paint)
			}
			l.indices = append(l.indices, cmd.first) // a command is never empty
			for i := uint32(1); i < cmd.count; i++ {
				l.indices = append(l.indices, cmd.first+i)
			}
		}
	}
	for i := range lists {
		indices += len(lists[i].indices)
	}
	return indices
}

// repaint starts a new span only if it must: flat colour can share a call with any texture.
func (l *drawList) repaint(next paint) {
	last := &l.spans[len(l.spans)-1]
	alike := last.blend == next.blend && (!last.shifted && !next.shifted || last.warp == next.warp)
	switch {
	case alike && next.texture == 0:
		return
	case alike && last.texture == 0, last.start == len(l.indices):
		last.paint = next
	default:
		l.spans = append(l.spans, span{len(l.indices), next})
	}
	l.current = next
}

// appendDraws appends the list's draws, and the shift of each.
func (l *drawList) appendDraws(draws []driver.Draw, shifts []geom.Vec2, warps []warp) ([]driver.Draw, []geom.Vec2) {
	for i, s := range l.spans {
		end := len(l.indices)
		if i+1 < len(l.spans) {
			end = l.spans[i+1].start
		}
		if s.start < end {
			draws = append(draws, driver.Draw{
				Indices: l.indices[s.start:end], Texture: s.texture, Blend: driver.Blend(s.blend), Ripple: warps[s.warp].ripple,
			})
			shifts = append(shifts, warps[s.warp].shift)
		}
	}
	return draws, shifts
}
