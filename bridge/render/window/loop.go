package window

import (
	"image"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
)

// stallThreshold is the longest that delivering events can take before it
// counts as the system holding the loop, not as part of a frame.
const stallThreshold = 50 * time.Millisecond

// padInterval is how often an idle window looks at the pads, which send no events.
const padInterval = 10 * time.Millisecond

// Run calls tick once a frame and presents what it drew, until the user closes
// the window, [Window.Stop] is called, or tick returns an error, which Run
// returns. The window and its context stay usable until [Window.Close].
//
// Tick receives the time since the last frame (0 at first), the input with the
// events since then, and the size of the framebuffer, which is never empty.
// While the window is minimised, or the system holds it for a drag, there are
// no frames and no time passes.
func (w *Window) Run(tick func(elapsed time.Duration, in *input.State, size image.Point) error) error {
	if w.closed {
		return errClosed
	}
	w.surface.makeCurrent()
	var last time.Time
	for {
		suspended := w.gatherEvents()
		if w.stopping.Swap(false) {
			return nil
		}

		now := w.clock.now()
		var elapsed time.Duration
		if !last.IsZero() {
			elapsed = now.Sub(last) - suspended
		}
		last = now

		err := tick(elapsed, &w.input, w.surface.size())
		w.input.ClearEvents()
		if err != nil || w.closed {
			return err
		}
		w.surface.present()
		// Waiting here, not before presenting, keeps the next frame's input fresh.
		w.clock.sleep(w.limiter.delay(now, w.clock.now()))
	}
}

// Stop makes [Window.Run] return nil after the current frame or, if it is not
// running, as soon as it is next called. It is safe from any goroutine.
func (w *Window) Stop() {
	w.stopping.Store(true)
	w.surface.wake()
}

// Idle holds the next frame back until there is an event, a pad is used or limit has passed,
// and that frame does not count the wait as elapsed. Call it from the function given
// to [Window.Run] whenever another frame would only draw the same picture.
func (w *Window) Idle(limit time.Duration) { w.idle = limit }

// gatherEvents delivers events until there is something to draw on or the loop
// is to stop. It returns the time that the game should not see.
func (w *Window) gatherEvents() (suspended time.Duration) {
	start := w.clock.now()
	waited := w.idle > 0 && !w.stopping.Load()
	switch {
	case !waited:
		w.surface.pollEvents()
	case w.pads.connected():
		w.pollUntilInput(start.Add(w.idle))
	default:
		alarm := time.AfterFunc(w.idle, w.surface.wake)
		w.surface.waitEvents()
		alarm.Stop()
	}
	w.idle = 0
	for w.surface.size() == (image.Point{}) && !w.stopping.Load() {
		w.surface.waitEvents()
		waited = true
	}
	w.pads.poll(w.surface, &w.input)
	if took := w.clock.now().Sub(start); waited || took > stallThreshold {
		return took
	}
	return 0
}

// pollUntilInput returns once a frame would have something new to show, or at the deadline.
func (w *Window) pollUntilInput(deadline time.Time) {
	for before := w.input; ; {
		w.surface.pollEvents()
		w.pads.poll(w.surface, &w.input)
		left := deadline.Sub(w.clock.now())
		if w.input != before || w.surface.needsFrame() || w.stopping.Load() || left <= 0 {
			return
		}
		w.clock.sleep(min(left, padInterval))
	}
}
