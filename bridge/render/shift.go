package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// appendShifted appends the frame's passes, each cut in two wherever the shift of its draws changes,
// as with [Parallax]. A shift is then only a change of view, which every backend has.
func (g *Graph) appendShifted(passes []driver.Pass) []driver.Pass {
	for i, whole := range g.canvas.frame.Passes {
		part, shift, first := whole, geom.Vec2{}, 0
		for at, next := range g.uses[i].shifts {
			if next == shift {
				continue
			}
			part.Draws = whole.Draws[first:at]
			passes = append(passes, part)
			part, shift, first = driver.Pass{Target: whole.Target, Viewport: whole.Viewport, View: whole.View, Snap: whole.Snap}, next, at
			part.View.Origin = whole.View.Apply(shift)
		}
		part.Draws = whole.Draws[first:]
		passes = append(passes, part)
	}
	return passes
}
