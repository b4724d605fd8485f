// Package window opens a desktop window with an OpenGL 3.3 core context, or in a browser a canvas
// with WebGL2. It turns the events and the gamepads into an [input.State], and runs the main loop.
//
// [Open] a window, create a renderer while its context is current, and hand
// [Window.Run] the function that makes a frame. A renderer that draws into
// memory presents its picture with [Window.Show].
//
// Use a window from the goroutine of func main only, which importing this
// package locks to the main thread. [Window.Stop] is the one exception.
//
// Built for js/wasm, the canvas fills the page's element with the id "tandem", or else the page.
// A hidden tab or a lost context counts as a minimised window. docs/shipping.md has the rest.
// Elsewhere the package needs cgo, and without it Open returns an error.
package window

import (
	"errors"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"github.com/tandem2d/tandem/bridge/render/internal/windowing"
	"github.com/tandem2d/tandem/ecs/input"
)

// ErrUnavailable is wrapped by the error of [Open] when this machine or build
// cannot show a window. A program can test for it and draw off screen instead.
var ErrUnavailable = windowing.ErrUnavailable

var errClosed = windowing.ErrClosed

// Config describes a window. The zero value is a sensible one.
type Config struct {
	// Title is shown in the title bar. The default is "Tandem".
	Title string
	// Size is the first size of the content, 1280x720 by default. On a HiDPI
	// display the framebuffer is larger by [Window.Scale]. In a browser the page decides.
	Size image.Point
	// MaxFPS limits the frames per second. By default they follow the display.
	MaxFPS int
	// Unpaced runs frames back to back, with no vertical sync and no limit.
	Unpaced bool
	// Hidden gives a context without showing anything.
	Hidden bool
	// Fullscreen starts as after [Window.SetFullscreen]. Size is then that of the window to return to.
	Fullscreen bool
}

// surface is the platform's side of a window.
type surface interface {
	padSource
	addPadMappings(text string)
	// pollEvents delivers pending events. It blocks while the user drags the
	// window, on some systems.
	pollEvents()
	// waitEvents sleeps until there is an event or wake is called.
	waitEvents()
	// wake is safe from any goroutine, after destroy too.
	wake()
	// needsFrame reports whether the window was resized or uncovered since the last present.
	needsFrame() bool
	// size is the framebuffer's, or zero while there is nothing to draw on.
	size() image.Point
	scale() float64
	// refreshRate is in hertz, or 0 or 1 if unknown.
	refreshRate() int
	setTitle(title string)
	setIcon(img image.Image)
	setCursorMode(mode CursorMode)
	fullscreen() bool
	setFullscreen(on bool)
	makeCurrent()
	show(img *image.RGBA) error
	present()
	destroy()
}

// Window is an open window and its OpenGL context.
type Window struct {
	surface  surface
	clock    clock
	limiter  limiter
	input    input.State
	pads     pads
	idle     time.Duration // how long to wait for an event before the next frame
	stopping atomic.Bool
	closed   bool
}

// Open opens a window and makes its context current.
func Open(cfg Config) (*Window, error) {
	if err := (*windowing.Config)(&cfg).Resolve(); err != nil {
		return nil, fmt.Errorf("window: %w", err)
	}
	w := &Window{clock: wallClock{}}
	var err error
	if w.surface, err = openSurface(cfg, &w.input, w.Stop); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	w.SetFullscreen(cfg.Fullscreen)
	w.limiter = newLimiter(cfg, w.surface, w.clock.now())
	return w, nil
}

// Size returns the size of the framebuffer in pixels. It is zero while the
// window is minimised, and once it is closed.
func (w *Window) Size() image.Point {
	if w.closed {
		return image.Point{}
	}
	return w.surface.size()
}

// Scale returns the factor by which to enlarge text and controls: 1 on an
// ordinary display, often 2 on a HiDPI one. It can change as the window moves.
func (w *Window) Scale() float64 {
	if w.closed {
		return 1
	}
	return w.surface.scale()
}

// SetTitle changes the text in the title bar.
func (w *Window) SetTitle(title string) {
	if !w.closed {
		w.surface.setTitle(title)
	}
}

// SetIcon gives the window an icon of up to 1024x1024 pixels, which the system scales, or
// for nil the default. It does nothing on macOS, where the icon is the application's.
func (w *Window) SetIcon(img image.Image) error {
	if w.closed {
		return errClosed
	}
	if err := windowing.CheckIcon(img); err != nil {
		return fmt.Errorf("window: %w", err)
	}
	w.surface.setIcon(img)
	return nil
}

// Show makes img the picture of the current frame, stretched to fill the
// window. Call it from the function given to [Window.Run]. It keeps no
// reference to img, and an OpenGL renderer can take over in any later frame.
func (w *Window) Show(img *image.RGBA) error {
	switch {
	case w.closed:
		return errClosed
	case img == nil || img.Rect.Empty():
		return errors.New("window: the image to show is empty; draw a frame first")
	}
	w.surface.makeCurrent()
	return w.surface.show(img)
}

func checkShown(size image.Point, limit int) error {
	if max(size.X, size.Y) > limit {
		return fmt.Errorf("window: the image to show is %dx%d; this driver allows %d a side", size.X, size.Y, limit)
	}
	return nil
}

// Close destroys the window and its context, so close an OpenGL renderer
// first. A canvas keeps its last picture. Closing twice does nothing.
func (w *Window) Close() {
	if !w.closed {
		w.closed = true
		w.surface.destroy()
	}
}

// AddPadMappings teaches the program more gamepads, or corrects some, also those that are
// plugged in. The text is in the format of SDL's gamecontrollerdb.txt, and lines for other
// systems are passed over. After an error, none of it is added. A browser keeps to its own list.
func (w *Window) AddPadMappings(text string) error {
	if w.closed {
		return errClosed
	}
	mappings, err := windowing.CleanMappings(text)
	if err != nil {
		return fmt.Errorf("window: %w", err)
	}
	w.surface.addPadMappings(mappings)
	return nil
}
