package window

import (
	"image"

	"github.com/tandem2d/tandem/ecs/geom"
)

// toFramebuffer converts a point from window coordinates to pixels, which
// differ on some HiDPI displays. A window with no area has no such point.
func toFramebuffer(p geom.Vec2, window, framebuffer image.Point) (geom.Vec2, bool) {
	if !hasArea(window) || !hasArea(framebuffer) {
		return geom.Vec2{}, false
	}
	return geom.V(
		p.X*float64(framebuffer.X)/float64(window.X),
		p.Y*float64(framebuffer.Y)/float64(window.Y),
	), true
}

func hasArea(size image.Point) bool { return size.X > 0 && size.Y > 0 }
