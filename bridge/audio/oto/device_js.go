package oto

import (
	"syscall/js"
	"time"

	"github.com/ebitengine/oto/v3"
)

// bufferTime is longer in a browser, where the mix shares one thread with the frames.
// It is asked for when half is left, and that half must outlast a frame.
const bufferTime = 50 * time.Millisecond

// pauseWhileHidden silences a tab that has no frames.
func pauseWhileHidden(device *oto.Context) {
	document := js.Global().Get("document")
	document.Call("addEventListener", "visibilitychange", js.FuncOf(func(js.Value, []js.Value) any {
		if document.Get("hidden").Bool() {
			_ = device.Suspend() // in a browser neither can fail
		} else {
			_ = device.Resume()
		}
		return nil
	}))
}
