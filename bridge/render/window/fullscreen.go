package window

import "image"

// Fullscreen reports whether the window fills a monitor.
func (w *Window) Fullscreen() bool { return !w.closed && w.surface.fullscreen() }

// SetFullscreen makes the window fill the monitor that most of it is on, at the desktop's
// resolution, or gives it back its place and size. The new size reaches a later frame.
func (w *Window) SetFullscreen(on bool) {
	if !w.closed && on != w.Fullscreen() {
		w.surface.setFullscreen(on)
	}
}

// monitorUnder returns the monitor that shows most of a window, the first among equals, or -1 if none has an area.
func monitorUnder(window image.Rectangle, monitors []image.Rectangle) int {
	best, most := -1, -1
	for i, monitor := range monitors {
		if shown := window.Intersect(monitor).Size(); !monitor.Empty() && shown.X*shown.Y > most {
			best, most = i, shown.X*shown.Y
		}
	}
	return best
}
