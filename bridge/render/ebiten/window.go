package ebiten

import (
	"errors"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/internal/windowing"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/finetime"
)

// ErrUnavailable is wrapped by the error of [Open] when this machine cannot show a window.
// It is the same value as package window's.
var ErrUnavailable = windowing.ErrUnavailable

var errWindowClosed = wrap(windowing.ErrClosed)

// Config describes a window. The zero value is a sensible one. Package window's Config
// converts to it; importing that would bring cgo into a game that needs none.
type Config struct {
	// Title is shown in the title bar. The default is "Tandem".
	Title string
	// Size is the first size of the content, 1280x720 by default. On a HiDPI
	// display the picture is larger by [Window.Scale].
	Size image.Point
	// MaxFPS limits the frames per second. By default they follow the display.
	MaxFPS int
	// Unpaced runs frames back to back, with no vertical sync and no limit.
	Unpaced bool
	// Hidden lets renderers draw without showing anything.
	Hidden bool
	// Fullscreen starts as after [Window.SetFullscreen].
	Fullscreen bool
}

// CursorMode is how the mouse's cursor behaves over the window.
type CursorMode uint8

const (
	// CursorNormal is the system's arrow.
	CursorNormal CursorMode = iota
	// CursorHidden is not drawn, for a game that draws its own.
	CursorHidden
	// CursorCaptured is hidden and cannot leave the window. Read [input.State.Motion].
	CursorCaptured
)

// Window is Ebitengine's window, or in a browser its canvas, with the methods of package window's.
// It shows the picture of the [Backend] that drew last. Only [Window.Stop] is safe from another goroutine.
type Window struct {
	input           Input
	shown           texture // the picture of Show
	period, idle    time.Duration
	running, closed bool
	stopping        atomic.Bool
}

// Open opens the window, from inside [Main]. There is one at a time.
func Open(cfg Config) (*Window, error) {
	switch err := (*windowing.Config)(&cfg).Resolve(); {
	case err != nil:
		return nil, wrap(err)
	case !theLoop.inMain.Load():
		return nil, errors.New("ebiten: Open was called outside Main; call it from the function that you give to Main")
	case theLoop.window != nil:
		return nil, errors.New("ebiten: a window is open, and Ebitengine has only one; close it first")
	case theLoop.ended != nil:
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, theLoop.ended)
	}
	if cfg.Hidden {
		cfg.Size = image.Pt(64, 64) // Ebitengine keeps a screen of this size, which nothing draws on
	}
	ebiten.SetWindowTitle(cfg.Title)
	ebiten.SetWindowSize(cfg.Size.X, cfg.Size.Y)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowVisible(!cfg.Hidden)
	ebiten.SetFullscreen(cfg.Fullscreen)
	ebiten.SetVsyncEnabled(!cfg.Unpaced)
	ebiten.SetWindowClosingHandled(true)
	ebiten.SetTPS(ebiten.SyncWithFPS)        // a frame has its own fixed steps
	ebiten.SetScreenClearedEveryFrame(false) // so an idle window draws nothing
	if err := theLoop.next(); err != nil {
		return nil, fmt.Errorf("%w: %w; start from a desktop, set DISPLAY, run under `xvfb-run -a`, or draw off screen", ErrUnavailable, err)
	}
	theLoop.window = &Window{}
	if cfg.MaxFPS > 0 {
		theLoop.window.period = time.Second / time.Duration(cfg.MaxFPS)
	}
	return theLoop.window, nil
}

// Run calls tick once a frame and presents what it drew, until the user closes the window,
// [Window.Stop] is called, or tick returns an error, which Run returns. Renderers stay usable afterwards.
//
// Tick receives the time since the last frame (0 at first), the input with the events since
// then, and the size of the picture. While the window is minimised there are no frames and no time passes.
func (w *Window) Run(tick func(elapsed time.Duration, in *input.State, size image.Point) error) error {
	if w.closed {
		return errWindowClosed
	}
	w.running = true
	defer func() { w.running = false }()
	var last time.Time
	for {
		waited, err := w.gatherEvents()
		if err != nil || w.stopping.Swap(false) {
			return wrap(err)
		}
		now := finetime.Now()
		var elapsed time.Duration
		if !last.IsZero() {
			elapsed = now.Sub(last) - waited
		}
		last = now
		err = tick(elapsed, &w.input.state, theLoop.size)
		if w.input.state.ClearEvents(); err != nil || w.closed {
			return err
		}
		time.Sleep(w.period - finetime.Now().Sub(now))
	}
}

// gatherEvents presents the last frame, and goes on until another is due. It returns the time that the game should not see.
func (w *Window) gatherEvents() (waited time.Duration, err error) {
	before, size, idle := w.input.state, theLoop.size, w.idle
	w.idle = 0
	for start := (time.Time{}); ; {
		if err := theLoop.next(); err != nil {
			return 0, err
		}
		if w.input.gather(); ebiten.IsWindowBeingClosed() {
			w.Stop()
		}
		if now := finetime.Now(); start.IsZero() {
			start = now
		} else {
			waited = now.Sub(start)
		}
		resting := waited < idle && w.input.state == before && theLoop.size == size
		if w.stopping.Load() || !resting && !ebiten.IsWindowMinimized() {
			return waited, nil
		}
	}
}

// Stop makes [Window.Run] return nil after the current frame or, if it is not running, as soon as it is next called.
func (w *Window) Stop() { w.stopping.Store(true) }

// Idle holds the next frame back until there is input, the size changes or limit has passed,
// and that frame does not count the wait as elapsed. Call it from the function given to [Window.Run].
func (w *Window) Idle(limit time.Duration) { w.idle = limit }

// Show makes img the picture of the current frame, stretched to fill the window. It keeps no reference to img.
func (w *Window) Show(img *image.RGBA) error {
	switch {
	case w.closed:
		return errWindowClosed
	case img == nil || img.Rect.Empty():
		return errors.New("ebiten: the image to show is empty; draw a frame first")
	case max(img.Rect.Dx(), img.Rect.Dy()) > ebiten.MaxImageSize():
		return fmt.Errorf("ebiten: the image to show is %dx%d; this device allows %d a side", img.Rect.Dx(), img.Rect.Dy(), ebiten.MaxImageSize())
	}
	w.shown.resize(img.Rect.Size())
	w.shown.paste(image.Point{}, img)
	theLoop.picture = w.shown.image
	return nil
}

// Size returns the size of the picture in pixels. It is zero once the window is closed.
func (w *Window) Size() image.Point {
	if w.closed {
		return image.Point{}
	}
	return theLoop.size
}

// Scale returns the factor by which to enlarge text and controls: 1 on an ordinary display, often 2 on a HiDPI one.
func (w *Window) Scale() float64 {
	if w.closed {
		return 1
	}
	return theLoop.scale
}

// SetTitle changes the text in the title bar.
func (w *Window) SetTitle(title string) {
	if !w.closed {
		ebiten.SetWindowTitle(title)
	}
}

// SetIcon gives the window an icon of up to 1024x1024 pixels, or for nil the default. It does nothing on macOS or in a browser.
func (w *Window) SetIcon(img image.Image) error {
	switch err := windowing.CheckIcon(img); {
	case w.closed:
		return errWindowClosed
	case err != nil:
		return wrap(err)
	case img == nil:
		ebiten.SetWindowIcon([]image.Image{})
	default:
		ebiten.SetWindowIcon([]image.Image{img})
	}
	return nil
}

// Fullscreen reports whether the window fills a monitor.
func (w *Window) Fullscreen() bool { return !w.closed && ebiten.IsFullscreen() }

// SetFullscreen makes the window fill its monitor, or gives it back its place and size.
func (w *Window) SetFullscreen(on bool) {
	if !w.closed {
		ebiten.SetFullscreen(on)
	}
}

// SetCursorMode shows, hides or captures the cursor.
func (w *Window) SetCursorMode(mode CursorMode) {
	if mode > CursorCaptured {
		panic(fmt.Sprintf("ebiten: the cursor mode is %d; use CursorNormal, CursorHidden or CursorCaptured", mode))
	}
	if !w.closed {
		ebiten.SetCursorMode([...]ebiten.CursorModeType{ebiten.CursorModeVisible, ebiten.CursorModeHidden, ebiten.CursorModeCaptured}[mode])
	}
}

// AddPadMappings teaches the program more gamepads, in the format of SDL's gamecontrollerdb.txt.
func (w *Window) AddPadMappings(text string) error {
	if w.closed {
		return errWindowClosed
	}
	mappings, err := windowing.CleanMappings(text)
	if err == nil {
		_, err = ebiten.UpdateStandardGamepadLayoutMappings(mappings)
	}
	return wrap(err)
}

// SetDeadZone is [input.State.SetDeadZone] for the pads that the window reads.
func (w *Window) SetDeadZone(radius float64) error { return w.input.SetDeadZone(radius) }

// Close hides the window, which goes when [Main] returns. Closing twice does nothing.
func (w *Window) Close() {
	if w.closed {
		return
	}
	w.SetCursorMode(CursorNormal)
	w.SetFullscreen(false)
	ebiten.SetWindowVisible(false)
	w.closed, theLoop.window, theLoop.picture = true, nil, nil
	w.shown.release()
}
