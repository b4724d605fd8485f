package window

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

const ms = time.Millisecond

// fakeSystem is a surface and a clock, so that a test decides how time passes.
type fakeSystem struct {
	surface
	time        time.Time
	framebuffer image.Point
	oversleep   time.Duration
	rate, asked int
	joysticks   [maxJoysticks]*fakePad
	damaged     bool

	onPoll, onWait, onPresent func()
	sleeps, presents          int
}

func (f *fakeSystem) pass(d time.Duration) { f.time = f.time.Add(d) }
func (f *fakeSystem) now() time.Time       { return f.time }
func (f *fakeSystem) size() image.Point    { return f.framebuffer }
func (f *fakeSystem) pollEvents()          { f.onPoll() }
func (f *fakeSystem) waitEvents()          { f.onWait() }
func (f *fakeSystem) present()             { f.presents++; f.onPresent() }
func (f *fakeSystem) refreshRate() int     { f.asked++; return f.rate }
func (f *fakeSystem) needsFrame() bool     { return f.damaged }
func (*fakeSystem) makeCurrent()           {}
func (*fakeSystem) wake()                  {}
func (*fakeSystem) destroy()               {}

func (f *fakeSystem) sleep(d time.Duration) {
	if d > 0 {
		f.sleeps++
		f.pass(d + f.oversleep)
	}
}

func newFake(cfg Config, refreshRate int) (*Window, *fakeSystem) {
	f := &fakeSystem{time: time.Unix(1e9, 0), framebuffer: image.Pt(8, 6), onPoll: func() {}, onPresent: func() {}}
	f.rate = refreshRate
	return &Window{surface: f, clock: f, limiter: newLimiter(cfg, f, f.time)}, f
}

// runFrames runs n frames that each call work, and returns their elapsed times.
func runFrames(t *testing.T, w *Window, n int, work func(frame int)) []time.Duration {
	t.Helper()
	var times []time.Duration
	err := w.Run(func(elapsed time.Duration, _ *input.State, size image.Point) error {
		if !hasArea(size) {
			t.Errorf("frame %d has size %v", len(times), size)
		}
		work(len(times))
		if times = append(times, elapsed); len(times) == n {
			w.Stop()
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func wantTimes(t *testing.T, got []time.Duration, want ...time.Duration) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("elapsed times are %v, want %v", got, want)
	}
}

func TestLimiterPacesFramesWithoutVerticalSync(t *testing.T) {
	for name, c := range map[string]struct {
		cfg         Config
		refreshRate int
		period      time.Duration
	}{
		"display":         {Config{}, 100, 9500 * time.Microsecond},
		"unknown display": {Config{}, 0, time.Second / 60 * 95 / 100},
		"default rate":    {Config{}, 1, time.Second / 60 * 95 / 100},
		"MaxFPS":          {Config{MaxFPS: 50}, 100, 20 * ms},
		"unpaced":         {Config{Unpaced: true}, 100, ms},
	} {
		t.Run(name, func(t *testing.T) {
			w, f := newFake(c.cfg, c.refreshRate)
			wantTimes(t, runFrames(t, w, 3, func(int) { f.pass(ms) }), 0, c.period, c.period)
		})
	}
}

func TestLimiterLeavesThePaceToWorkingVerticalSync(t *testing.T) {
	w, f := newFake(Config{}, 59) // 59.94 Hz is often reported so
	f.onPresent = func() { f.pass(time.Second * 100 / 5994) }
	runFrames(t, w, 500, func(int) {})
	if f.sleeps != 0 || f.asked != 1 {
		t.Errorf("slept %d times, and asked for the refresh rate %d times", f.sleeps, f.asked)
	}
}

func TestLimiterFollowsTheDisplay(t *testing.T) {
	w, f := newFake(Config{}, 30)
	for _, rate := range []int{144, 30, 240} {
		f.rate, f.asked = rate, 0
		times := runFrames(t, w, 130, func(int) {})
		if wantTimes(t, times[129:], time.Second/time.Duration(rate)*95/100); f.asked > 10 {
			t.Errorf("asked for the refresh rate %d times in 130 frames", f.asked)
		}
	}
}

func TestLateWakeUpsDoNotLowerTheFrameRate(t *testing.T) {
	w, f := newFake(Config{MaxFPS: 100}, 0)
	f.oversleep = 2 * ms
	wantTimes(t, runFrames(t, w, 4, func(int) {}), 0, 12*ms, 10*ms, 10*ms)
}

func TestSlowFrameIsReportedAndCausesNoBurst(t *testing.T) {
	w, f := newFake(Config{MaxFPS: 100}, 0)
	times := runFrames(t, w, 5, func(frame int) {
		if frame == 1 {
			f.pass(time.Second)
		}
	})
	wantTimes(t, times, 0, 10*ms, time.Second, 10*ms, 10*ms)
}

func TestNoTimePassesWhileTheWindowIsDragged(t *testing.T) {
	w, f := newFake(Config{MaxFPS: 100}, 0)
	times := runFrames(t, w, 3, func(int) { f.onPoll = func() { f.pass(3 * time.Second) } })
	wantTimes(t, times, 0, 10*ms, 10*ms)
}

func TestMinimisedWindowWaitsAndRunsNoFrames(t *testing.T) {
	w, f := newFake(Config{MaxFPS: 100}, 0)
	waits := 0
	f.onWait = func() {
		f.pass(time.Minute)
		if waits++; waits == 3 {
			f.framebuffer = image.Pt(8, 6)
		}
	}
	times := runFrames(t, w, 2, func(frame int) {
		if frame == 0 {
			f.framebuffer = image.Point{}
		}
	})
	wantTimes(t, times, 0, 10*ms)
	if waits != 3 {
		t.Errorf("waited %d times, want 3", waits)
	}
}

func TestStopEndsOneRunEvenWhileMinimised(t *testing.T) {
	w, f := newFake(Config{}, 0)
	f.framebuffer, f.onWait = image.Point{}, w.Stop
	wantTimes(t, runFrames(t, w, 1, func(int) {}))

	f.framebuffer = image.Pt(8, 6)
	wantTimes(t, runFrames(t, w, 1, func(int) {}), 0)
	if f.presents != 1 {
		t.Errorf("the frame that called Stop was presented %d times", f.presents)
	}
}

func TestEventsReachExactlyOneFrame(t *testing.T) {
	w, _ := newFake(Config{}, 0)
	w.input.Press(input.KeyA)
	var pressed []bool
	runFrames(t, w, 2, func(int) { pressed = append(pressed, w.input.Pressed(input.KeyA)) })
	if !slices.Equal(pressed, []bool{true, false}) {
		t.Errorf("pressed by frame: %v", pressed)
	}
}

func TestFailedFrameEndsTheRunUnpresented(t *testing.T) {
	w, f := newFake(Config{}, 0)
	failure := errors.New("failure")
	err := w.Run(func(time.Duration, *input.State, image.Point) error { return failure })
	if !errors.Is(err, failure) || f.presents != 0 {
		t.Errorf("error %v after presenting %d frames", err, f.presents)
	}
}

func TestClosedWindowIsLeftAlone(t *testing.T) {
	w, f := newFake(Config{}, 0)
	wantTimes(t, runFrames(t, w, 5, func(int) { w.Close() }), 0)
	if f.presents != 0 {
		t.Error("presented after Close")
	}

	w.surface = nil
	w.Close()
	w.SetTitle("gone")
	w.SetFullscreen(true)
	w.SetCursorMode(CursorCaptured)
	if w.Size() != (image.Point{}) || w.Scale() != 1 || w.Fullscreen() {
		t.Errorf("size %v, scale %v", w.Size(), w.Scale())
	}
	for _, err := range []error{w.Run(nil), w.SetIcon(nil), w.AddPadMappings(""), w.Show(image.NewRGBA(image.Rect(0, 0, 1, 1)))} {
		if !errors.Is(err, errClosed) {
			t.Errorf("got %v, want %v", err, errClosed)
		}
	}
}

func TestCursorIsInFramebufferPixels(t *testing.T) {
	got, ok := toFramebuffer(geom.V(400, 300), image.Pt(800, 600), image.Pt(1600, 1200))
	if !ok || got != geom.V(800, 600) {
		t.Errorf("the centre of a HiDPI window is at %v, %v", got, ok)
	}
	for _, empty := range []image.Point{{}, {X: 800}} {
		if got, ok := toFramebuffer(geom.V(400, 300), empty, empty); ok {
			t.Errorf("a window of %v has a cursor at %v", empty, got)
		}
	}
}

func TestBadConfigIsReportedByField(t *testing.T) {
	for want, cfg := range map[string]Config{
		"Config.Size is 800x0":     {Size: image.Pt(800, 0)},
		"Config.Size is -1x600":    {Size: image.Pt(-1, 600)},
		"Config.Size is 70000x600": {Size: image.Pt(70000, 600)},
		"Config.MaxFPS is -1":      {MaxFPS: -1},
		"choose one":               {MaxFPS: 30, Unpaced: true},
		"Config.Fullscreen":        {Hidden: true, Fullscreen: true},
	} {
		_, err := Open(cfg)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnavailable) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIdleWaitsOnceForAnEventAndNoTimePasses(t *testing.T) {
	w, system := newFake(Config{Unpaced: true}, 60)
	waits := 0
	system.onWait = func() { waits++; system.pass(time.Second) }
	times := runFrames(t, w, 3, func(frame int) {
		if system.pass(5 * ms); frame == 0 {
			w.Idle(time.Hour)
		}
	})
	if wantTimes(t, times, 0, 5*ms, 5*ms); waits != 1 {
		t.Errorf("the loop waited %d times, want once", waits)
	}
}

func TestFullscreenTakesTheMonitorThatShowsMostOfTheWindow(t *testing.T) {
	monitors := []image.Rectangle{{}, image.Rect(0, 0, 1920, 1080), image.Rect(-1280, 0, 0, 1024)}
	for x, want := range map[int]int{100: 1, -399: 1, -401: 2, 5000: 1} {
		if got := monitorUnder(image.Rect(x, 0, x+800, 600), monitors); got != want {
			t.Errorf("a window at %d takes monitor %d, want %d", x, got, want)
		}
	}
	if got := monitorUnder(image.Rect(0, 0, 800, 600), nil); got != -1 {
		t.Errorf("with no monitor it takes %d", got)
	}
}
