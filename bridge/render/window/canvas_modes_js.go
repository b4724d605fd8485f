package window

import (
	"syscall/js"

	"github.com/tandem2d/tandem/ecs/input"
)

// A browser gives the whole screen or the mouse only just after a click or a key, and Escape
// takes either back. So the surface keeps what the program wants, and asks again at the next one.

// ignore takes a refusal, which the browser would otherwise log as an error.
var ignore = js.FuncOf(func(js.Value, []js.Value) any { return nil })

func (s *canvasSurface) listenToModes() {
	s.events.during(s.canvas, "pointerup", func(js.Value) { s.syncCapture(); s.syncFullscreen() }) // the last uses up the click
	s.events.during(s.field, "keydown", func(event js.Value) {
		// Escape and the browser's shortcuts are how the user gets the mouse back.
		if _, ours := typedBy(event); ours && keyOf(event) != input.KeyEscape {
			s.syncCapture()
		}
		s.syncFullscreen()
	})
	s.events.during(document, "fullscreenchange", func(js.Value) {
		s.wantsFullscreen = s.wantsFullscreen && document.Get("fullscreenElement").Equal(s.holder)
		s.syncFullscreen()
	})
	s.events.during(document, "pointerlockchange", func(js.Value) {
		if s.cursor.mode != CursorCaptured { // it was freed before the lock came
			s.syncCapture()
		}
	})
}

func (s *canvasSurface) fullscreen() bool { return s.wantsFullscreen }

func (s *canvasSurface) setFullscreen(on bool) {
	if !s.offPage && document.Get("fullscreenEnabled").Truthy() {
		s.wantsFullscreen = on
		s.syncFullscreen()
	}
}

func (s *canvasSurface) setCursorMode(mode CursorMode) {
	if mode != s.cursor.mode {
		s.cursor.mode, s.cursor.jumped = mode, true
		s.canvas.Get("style").Set("cursor", [...]string{"", "none", "none"}[mode])
		s.syncCapture()
	}
}

func (s *canvasSurface) syncFullscreen() {
	syncMode(s.wantsFullscreen, s.holder, "fullscreenElement", "requestFullscreen", "exitFullscreen")
}

func (s *canvasSurface) syncCapture() {
	if !s.offPage {
		syncMode(s.cursor.mode == CursorCaptured, s.canvas, "pointerLockElement", "requestPointerLock", "exitPointerLock")
	}
}

// syncMode puts an element in or out of a mode, given the names that the DOM has for that.
func syncMode(wanted bool, target js.Value, current, enter, leave string) {
	var promise js.Value
	switch has, gesture := document.Get(current).Equal(target), global.Get("navigator").Get("userActivation"); {
	case has == wanted, !target.Get(enter).Truthy(): // a phone may lack the mode
	case has:
		promise = document.Call(leave)
	case !gesture.Truthy() || gesture.Get("isActive").Bool():
		promise = target.Call(enter)
	}
	if promise.Truthy() {
		promise.Call("catch", ignore)
	}
}
