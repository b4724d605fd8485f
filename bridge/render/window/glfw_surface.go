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

	windowSize, framebuffer image.Point
	contentScale            float64
	minimised               bool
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
	s.moveCursor(win.GetCursorPos())

	win.SetCloseCallback(func(*glfw.Window) { onClose() })
	win.SetSizeCallback(func(*glfw.Window, int, int) { s.measure() })
	win.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { s.measure() })
	win.SetContentScaleCallback(func(*glfw.Window, float32, float32) { s.measure() })
	win.SetIconifyCallback(func(_ *glfw.Window, iconified bool) { s.minimised = iconified })

	// On losing the focus, GLFW reports a release for all that is held.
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
}

func (s *glfwSurface) feed(key input.Key, action glfw.Action) {
	if action == glfw.Release {
		s.input.Release(key)
	} else {
		s.input.Press(key)
	}
}

func (s *glfwSurface) moveCursor(x, y float64) {
	if pixel, ok := toFramebuffer(geom.V(x, y), s.windowSize, s.framebuffer); ok {
		s.input.MoveCursor(pixel)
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

func (*glfwSurface) pollEvents() { glfw.PollEvents() }
func (*glfwSurface) waitEvents() { glfw.WaitEvents() }
func (*glfwSurface) wake()       { glfw.PostEmptyEvent() }

func (s *glfwSurface) scale() float64             { return s.contentScale }
func (s *glfwSurface) setTitle(title string)      { s.win.SetTitle(title) }
func (s *glfwSurface) show(img *image.RGBA) error { return s.blitter.blit(img, s.framebuffer) }
func (s *glfwSurface) present()                   { s.win.SwapBuffers() }
