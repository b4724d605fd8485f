package window

import (
	"slices"
	"syscall/js"
)

// eventQueue keeps the page's events until the loop asks for them. They arrive whenever the
// program blocks, which can be in the middle of a frame. There is one thread, so it needs no lock.
type eventQueue struct {
	handlers []func() // a nil one only ends a wait
	woken    chan struct{}
	cleanups []func()
}

func newEventQueue() *eventQueue { return &eventQueue{woken: make(chan struct{}, 1)} }

// callback returns a function for the browser to call, until close.
func (q *eventQueue) callback(f func(argument js.Value)) js.Value {
	wrapped := js.FuncOf(func(_ js.Value, arguments []js.Value) any { f(arguments[0]); return nil })
	q.onClose(wrapped.Release)
	return wrapped.Value
}

// during calls f as an event happens, which is when it can be cancelled or used as the user's consent.
func (q *eventQueue) during(target js.Value, name string, f func(event js.Value)) {
	listener := q.callback(f)
	target.Call("addEventListener", name, listener, map[string]any{"passive": false})
	q.onClose(func() { target.Call("removeEventListener", name, listener) })
}

// on has deliver call handle, if that is not nil, with each event.
func (q *eventQueue) on(target js.Value, name string, handle func(event js.Value)) {
	q.during(target, name, func(event js.Value) {
		if handle == nil {
			q.add(nil)
		} else {
			q.add(func() { handle(event) })
		}
	})
}

func (q *eventQueue) add(handler func()) {
	q.handlers = append(q.handlers, handler)
	q.wake()
}

func (q *eventQueue) pending() bool { return len(q.handlers) > 0 }

func (q *eventQueue) deliver() {
	for i := 0; i < len(q.handlers); i++ { //nolint:intrange // a handler can cause events
		if handle := q.handlers[i]; handle != nil {
			handle()
		}
	}
	q.handlers = slices.Delete(q.handlers, 0, len(q.handlers))
}

// wake ends the present wait, or else the next.
func (q *eventQueue) wake() {
	select {
	case q.woken <- struct{}{}:
	default:
	}
}

func (q *eventQueue) wait() { <-q.woken }

func (q *eventQueue) waitForEvent() {
	for !q.pending() {
		q.wait()
	}
}

func (q *eventQueue) onClose(f func()) { q.cleanups = append(q.cleanups, f) }

func (q *eventQueue) close() {
	for _, f := range slices.Backward(q.cleanups) {
		f()
	}
}

func preventDefault(event js.Value) { event.Call("preventDefault") }
