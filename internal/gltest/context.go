//go:build cgo

package gltest

import (
	"sync"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
)

var hiddenWindow = sync.OnceValues(func() (*glfw.Window, error) {
	if err := glfw.Init(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	win, err := glfw.CreateWindow(Width, Height, "gltest", nil, nil)
	if err != nil {
		return nil, err
	}
	win.MakeContextCurrent()
	return win, gl.Init()
})

// Width and Height are the size of the hidden window.
const Width, Height = 640, 480

// Do runs fn on the main thread with the OpenGL 3.3 core context of a hidden
// window current. All calls share that context. Without one the test fails.
func Do(tb testing.TB, fn func()) {
	tb.Helper()
	OnMain(tb, func() {
		if _, err := hiddenWindow(); err != nil {
			tb.Fatalf("this test needs OpenGL; run it with `make test` or under `xvfb-run -a`: %v", err)
		}
		fn()
	})
}
