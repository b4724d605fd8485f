package sandbox

import (
	"image"
	"time"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
)

// Window is what a game controls of its [Host]. [window.Window] describes each method.
type Window interface {
	Scale() float64
	Fullscreen() bool
	SetFullscreen(on bool)
	SetCursorMode(mode window.CursorMode)
	SetIcon(icon image.Image) error
	AddPadMappings(text string) error
	SetDeadZone(radius float64) error
	Stop()
}

// WindowOf returns the window of a world that the sandbox made, from [Config.Setup] on. Off screen,
// Stop ends the run and the rest does nothing. Use it in serial code only, which is on the window's thread.
// While the tools are in view they have the cursor, and the game's mode for it waits.
func WindowOf(w *ecs.World) Window {
	if found := ecs.ReadResource[windowResource](w).Peek().Window; found != nil {
		return found
	}
	return offScreen{stop: func() {}}
}

type windowResource struct {
	ecs.Wiring
	Window
}

// Host is where the picture goes and the input comes from. [window.Window] is the default, and describes
// each method. Only Stop is called from another goroutine. Idle and those that set something may do nothing.
//
// Renderers draw on it from its opening until Close: before and after Run too, and off
// screen without any Run.
type Host interface {
	Window
	Run(tick func(elapsed time.Duration, in *input.State, size image.Point) error) error
	Show(picture *image.RGBA) error
	SetTitle(title string)
	Idle(limit time.Duration)
	Close()
}

// gameWindow keeps a game's cursor mode from the tools, which cannot be used with a captured or hidden cursor.
type gameWindow struct {
	Window
	mode window.CursorMode
	lent bool
}

func (w *gameWindow) SetCursorMode(mode window.CursorMode) {
	if w.mode = mode; !w.lent {
		w.Window.SetCursorMode(mode)
	}
}

func (w *gameWindow) lendCursor(lent bool) {
	if lent != w.lent && w.mode != window.CursorNormal {
		mode := w.mode
		if lent {
			mode = window.CursorNormal
		}
		w.Window.SetCursorMode(mode)
	}
	w.lent = lent
}

// offScreen is the Window of a run that shows none.
type offScreen struct{ stop func() }

func (offScreen) Scale() float64                  { return 1 }
func (offScreen) Fullscreen() bool                { return false }
func (offScreen) SetFullscreen(bool)              {}
func (offScreen) SetCursorMode(window.CursorMode) {}
func (offScreen) SetIcon(image.Image) error       { return nil }
func (offScreen) AddPadMappings(string) error     { return nil }
func (offScreen) SetDeadZone(float64) error       { return nil }
func (o offScreen) Stop()                         { o.stop() }
