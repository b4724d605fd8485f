package ebiten

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/ecs/input"
)

func open(tb testing.TB) *Window {
	tb.Helper()
	w, err := Open(Config{Hidden: true, Unpaced: true})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(w.Close)
	return w
}

func TestRunEndsByStopOrByAnErrorAndCanGoOn(t *testing.T) {
	w, b, frames, failure := open(t), newBackend(t), 0, errors.New("failure")
	tick := func(elapsed time.Duration, _ *input.State, size image.Point) error {
		if frames++; frames == 1 && elapsed != 0 || size != w.Size() || size.X == 0 || w.Scale() <= 0 {
			t.Errorf("frame %d took %v, at a size of %v and a scale of %v", frames, elapsed, size, w.Scale())
		}
		if gallery.New(size.X, size.Y).Step(t, b); theLoop.picture != b.Image() {
			t.Error("the window is not to show what was drawn")
		}
		switch frames {
		case 3:
			w.Idle(time.Hour)
			w.Stop()
		case 5:
			return failure
		}
		return nil
	}
	if err := w.Run(tick); err != nil || frames != 3 {
		t.Errorf("Stop ended it after %d frames with %v, want 3 and no error", frames, err)
	}
	if err := w.Run(tick); !errors.Is(err, failure) || frames != 5 {
		t.Errorf("an error ended it after %d frames with %v, want 5 and that error", frames, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	opening := func(cfg Config) error {
		_, err := Open(cfg)
		return err
	}
	w := open(t)
	errs := map[string]error{
		"Config.Size is 0x5":  opening(Config{Size: image.Pt(0, 5)}),
		"Config.MaxFPS is -1": opening(Config{MaxFPS: -1}),
		"Config.Unpaced":      opening(Config{MaxFPS: 30, Unpaced: true}),
		"Config.Fullscreen":   opening(Config{Hidden: true, Fullscreen: true}),
		"close it first":      opening(Config{}),
		"line 2 of the pad":   w.AddPadMappings("\ufeff# pads\r\ncontrollers.txt"),
		"is empty":            w.Show(nil),
		"the icon is 2000x1":  w.SetIcon(image.NewRGBA(image.Rect(0, 0, 2000, 1))),
	}
	w.Close()
	errs["is closed"] = w.Run(nil)
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAClosedWindowLeavesTheNextAlone(t *testing.T) {
	closed := open(t)
	closed.Close()
	open(t)
	if closed.SetCursorMode(CursorHidden); ebiten.CursorMode() != ebiten.CursorModeVisible {
		t.Error("it hid the cursor")
	}
	if closed.Size() != (image.Point{}) {
		t.Errorf("it has a size of %v", closed.Size())
	}
	for _, err := range []error{closed.SetIcon(nil), closed.AddPadMappings("")} {
		if !errors.Is(err, errWindowClosed) {
			t.Errorf("got %v, want %v", err, errWindowClosed)
		}
	}
}

func TestEveryKeyHasOneOfEbitenginesToItself(t *testing.T) {
	if want := int(input.KeyNumpadEnter-input.KeyA) + 1; len(keys) != want {
		t.Errorf("%d keys are paired, want %d: %v", len(keys), want, keys)
	}
	for i, k := range keys {
		if first := slices.IndexFunc(keys, func(other keyPair) bool { return other.theirs == k.theirs }); first != i {
			t.Errorf("%v and %v are both %v", keys[first].ours, k.ours, k.theirs)
		}
	}
}

func TestAHeldKeyRepeatsUntilItIsReleased(t *testing.T) {
	var state input.State
	var start time.Time
	state.Press(input.KeyA)
	r, repeats := repeater{input.KeyA, start.Add(repeatDelay)}, 0
	for at := time.Duration(0); at < 2*repeatDelay; at += time.Millisecond {
		state.ClearEvents()
		feed(&state, input.KeyA, false, at < repeatDelay+3*repeatInterval)
		if r.feed(&state, start.Add(at)); state.Repeated(input.KeyA) {
			repeats++
		}
	}
	if repeats != 3 || state.Down(input.KeyA) {
		t.Errorf("it repeated %d times, want 3, and is down: %t", repeats, state.Down(input.KeyA))
	}
}

// Ebitengine keeps a copy of every upload until its frame ends.
func TestFramesEndUnderAWindowThatIsNotRunning(t *testing.T) {
	open(t)
	b, before := newBackend(t), ebiten.Tick()
	theLoop.began = theLoop.began.Add(-2 * longestFrame)
	if gallery.New(8, 8).Step(t, b); ebiten.Tick() != before+1 {
		t.Errorf("%d frames have ended, want 1", ebiten.Tick()-before)
	}
	if pixels, err := b.ReadPixels(driver.Screen); err != nil || pixels.Rect.Dx() != 8 {
		t.Errorf("the picture is lost: %v", err)
	}
}
