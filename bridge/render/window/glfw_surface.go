//go:build cgo

package window

import (
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// glfwSurface is a GLFW window. Callbacks keep its fields current, since asking
// GLFW allocates and can cost a round trip to the display server.
type glfwSurface struct {
	win     *glfw.Window
	input   *input.State
	blitter blitter
	cursor  cursor

	windowSize, framebuffer image.Point
	contentScale            float64
	windowed                image.Rectangle // where to return from fullscreen
	minimised, hadFocus     bool
	damaged                 bool // the picture on the screen is out of date
}

// openSurface opens a window that feeds in, and calls onClose when the user
// asks to close it.
func openSurface(cfg Config, in *input.State, onClose func()) (surface, error) {
	runtime.LockOSThread() // a context is current on one thread
	win, err := createWindow(cfg)
	if err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	s := &glfwSurface{win: win, input: in}
	s.measure()
	s.settleCursor()

	win.SetCloseCallback(func(*glfw.Window) { onClose() })
	win.SetSizeCallback(func(*glfw.Window, int, int) { s.measure() })
	win.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { s.measure() })
	win.SetContentScaleCallback(func(*glfw.Window, float32, float32) { s.measure() })
	win.SetIconifyCallback(func(_ *glfw.Window, iconified bool) { s.minimised = iconified })
	win.SetRefreshCallback(func(*glfw.Window) { s.damaged = true })
	win.SetFocusCallback(func(_ *glfw.Window, focused bool) { s.focus(focused) })
	win.SetCursorEnterCallback(func(*glfw.Window, bool) { s.cursor.recapture() })
	glfw.SetJoystickCallback(func(glfw.Joystick, glfw.PeripheralEvent) { glfw.PostEmptyEvent() }) // ends a wait

	win.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		s.feed(keys[key], action)
	})
	win.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		s.feed(buttons[button], action)
	})
	win.SetCharCallback(func(_ *glfw.Window, char rune) { in.Type(char) })
	win.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { s.moveCursor(x, y) })
	win.SetScrollCallback(func(_ *glfw.Window, x, y float64) { in.AddScroll(geom.V(x, y)) })
	return s, nil
}

func (s *glfwSurface) measure() {
	s.windowSize = image.Pt(s.win.GetSize())
	s.framebuffer = image.Pt(s.win.GetFramebufferSize())
	scale, _ := s.win.GetContentScale()
	s.contentScale = float64(scale)
	s.damaged, s.cursor.jumped = true, true
}

func (s *glfwSurface) feed(key input.Key, action glfw.Action) {
	if action == glfw.Release {
		s.input.Release(key)
	} else {
		s.input.Press(key)
	}
}

func (s *glfwSurface) focus(focused bool) {
	// With no window manager, X11 reports a loss before the first gain, which would pause a game at its start.
	if s.hadFocus = s.hadFocus || focused; s.hadFocus {
		s.input.SetFocused(focused)
	}
	s.cursor.recapture()
}

func (s *glfwSurface) moveCursor(x, y float64) {
	if pixel, ok := toFramebuffer(geom.V(x, y), s.windowSize, s.framebuffer); ok {
		s.cursor.move(pixel, s.input)
	}
}

func (s *glfwSurface) settleCursor() {
	if !s.cursor.jumped {
		return
	}
	if pixel, ok := toFramebuffer(geom.V(s.win.GetCursorPos()), s.windowSize, s.framebuffer); ok {
		s.cursor.settle(pixel, s.input)
	}
}

func (s *glfwSurface) setCursorMode(mode CursorMode) {
	if mode == s.cursor.mode {
		return
	}
	s.win.SetInputMode(glfw.CursorMode, [...]int{glfw.CursorNormal, glfw.CursorHidden, glfw.CursorDisabled}[mode])
	s.win.GetSize() // a round trip, so that the events of a warp are among the next to be delivered
	s.cursor.mode, s.cursor.jumped = mode, true
}

func (s *glfwSurface) setIcon(img image.Image) {
	if img == nil {
		s.win.SetIcon(nil)
	} else {
		s.win.SetIcon([]image.Image{img})
	}
}

func (s *glfwSurface) size() image.Point {
	// Windows shrinks a minimised window to 0x0; other systems keep its size.
	if s.minimised || !hasArea(s.framebuffer) {
		return image.Point{}
	}
	return s.framebuffer
}

// refreshRate is that of the fastest monitor, as the window can move to any.
func (*glfwSurface) refreshRate() int {
	rate := 0
	for _, monitor := range glfw.GetMonitors() {
		if mode := monitor.GetVideoMode(); mode != nil {
			rate = max(rate, mode.RefreshRate)
		}
	}
	return rate
}

func (s *glfwSurface) makeCurrent() {
	if glfw.GetCurrentContext() != s.win {
		s.win.MakeContextCurrent()
	}
}

func (s *glfwSurface) destroy() {
	s.win.Destroy()
	runtime.UnlockOSThread()
}

func (s *glfwSurface) pollEvents() { glfw.PollEvents(); s.settleCursor() }
func (s *glfwSurface) waitEvents() { glfw.WaitEvents(); s.settleCursor() }
func (*glfwSurface) wake()         { glfw.PostEmptyEvent() }

func (s *glfwSurface) scale() float64             { return s.contentScale }
func (s *glfwSurface) setTitle(title string)      { s.win.SetTitle(title) }
func (s *glfwSurface) show(img *image.RGBA) error { return s.blitter.blit(img, s.framebuffer) }
func (s *glfwSurface) present()                   { s.win.SwapBuffers(); s.damaged = false }
func (s *glfwSurface) needsFrame() bool           { return s.damaged }
