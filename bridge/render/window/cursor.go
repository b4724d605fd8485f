package window

import (
	"fmt"
	"image"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// CursorMode is how the mouse's cursor behaves over the window.
type CursorMode uint8

const (
	// CursorNormal is the system's arrow.
	CursorNormal CursorMode = iota
	// CursorHidden is not drawn, for a game that draws its own.
	CursorHidden
	// CursorCaptured is hidden and cannot leave the window while that has the focus.
	// [input.State.Cursor] stays where it was, and [input.State.Motion] meets no edge.
	CursorCaptured
)

// SetCursorMode shows, hides or captures the cursor. The change itself is no motion.
// A browser may put a capture off until the next click or key.
func (w *Window) SetCursorMode(mode CursorMode) {
	if mode > CursorCaptured {
		panic(fmt.Sprintf("window: the cursor mode is %d; use CursorNormal, CursorHidden or CursorCaptured", mode))
	}
	if !w.closed {
		w.surface.setCursorMode(mode)
	}
}

// cursor tells the user's moves of the mouse from the jumps that the system makes.
type cursor struct {
	mode CursorMode
	last geom.Vec2 // as reported, which for a captured cursor is anywhere
	// jumped says that the cursor was warped or the window changed under it. Until
	// settle, the positions that arrive may be from before or after.
	jumped bool
}

func (c *cursor) move(to geom.Vec2, in *input.State) {
	switch {
	case c.jumped:
	case c.mode == CursorCaptured:
		in.AddMotion(to.Sub(c.last))
	default:
		in.MoveCursor(to)
	}
	c.last = to
}

// recapture notes that the focus or the cursor came or went, at which a captured one is put elsewhere.
func (c *cursor) recapture() { c.jumped = c.jumped || c.mode == CursorCaptured }

func (c *cursor) settle(at geom.Vec2, in *input.State) {
	if c.last, c.jumped = at, false; c.mode != CursorCaptured {
		motion := in.Motion()
		in.MoveCursor(at)
		in.AddMotion(motion.Sub(in.Motion()))
	}
}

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
