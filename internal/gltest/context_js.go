package gltest

import (
	"sync"
	"syscall/js"
	"testing"

	"github.com/tandem2d/tandem/internal/webgl"
)

var sharedContext = sync.OnceValue(func() *webgl.Context {
	canvas := js.Global().Get("document").Call("createElement", "canvas")
	canvas.Set("width", Width)
	canvas.Set("height", Height)
	return webgl.Open(canvas)
})

// Do runs fn with the WebGL2 context of a canvas current. All calls share that context. Without one the test fails.
func Do(tb testing.TB, fn func()) {
	tb.Helper()
	if sharedContext() == nil {
		tb.Fatal("this test needs WebGL2, which `make test-web` provides")
	}
	sharedContext().MakeCurrent()
	fn()
}
