//go:build cgo

package gltest

import (
	"image"
	"sync"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/bridge/render/window"
)

var sharedContext = sync.OnceValues(func() (*glfw.Window, error) {
	if _, err := window.Open(window.Config{Size: image.Pt(Width, Height), Hidden: true, Unpaced: true}); err != nil {
		return nil, err
	}
	return glfw.GetCurrentContext(), nil
})

// Do runs fn on the main thread with the OpenGL 3.3 core context of a hidden
// window current. All calls share that context. Without one the test fails.
func Do(tb testing.TB, fn func()) {
	tb.Helper()
	OnMain(tb, func() {
		context, err := sharedContext()
		if err != nil {
			tb.Fatalf("this test needs OpenGL, which `make test` provides: %v", err)
		}
		context.MakeContextCurrent()
		fn()
	})
}
