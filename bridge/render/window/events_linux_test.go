//go:build cgo

package window_test

import (
	"errors"
	"image"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/gltest"
)

// patience only ends a test that would hang.
const patience = 2 * time.Minute

// desk is a real 200x100 window and a user in front of it.
type desk struct {
	t   *testing.T
	win *window.Window
	id  string
	// seen is all that frames were given since the last action.
	seen input.State
	size image.Point
}

func withDesk(t *testing.T, test func(d *desk)) {
	gltest.OnMain(t, func() { test(newDesk(t, t.Name())) })
}

func newDesk(t *testing.T, title string) *desk {
	return openDesk(t, window.Config{Title: title})
}

func openDesk(t *testing.T, cfg window.Config) *desk {
	cfg.Size, cfg.MaxFPS = image.Pt(200, 100), 500
	win, err := window.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { gltest.OnMain(t, win.Close) })
	d := &desk{t: t, win: win}
	d.id = d.xdotool("search --name ^" + cfg.Title + "$")
	d.xdotool("windowfocus --sync WINDOW")
	return d
}

func (d *desk) xdotool(script string) string {
	d.t.Helper()
	args := strings.Fields(strings.ReplaceAll(script, "WINDOW", d.id))
	out, err := exec.CommandContext(d.t.Context(), "xdotool", args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("xdotool %s: %v (`make test` installs it)\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// expect runs an xdotool script, then frames until its effect has arrived.
func (d *desk) expect(script string, arrived func() bool) {
	d.t.Helper()
	d.seen.ClearEvents()
	d.xdotool(script)
	deadline := time.Now().Add(patience)
	err := d.win.Run(func(_ time.Duration, in *input.State, size image.Point) error {
		d.seen.Merge(in)
		d.size = size
		if arrived() {
			d.win.Stop()
		} else if time.Now().After(deadline) {
			return errors.New("the effect never arrived")
		}
		return nil
	})
	if err != nil {
		d.t.Fatalf("%s: %v; size %v, input %+v", script, err, d.size, d.seen)
	}
}

func TestKeyboardReachesTheFrame(t *testing.T) {
	withDesk(t, func(d *desk) {
		in := &d.seen
		d.expect("keydown Left", func() bool { return in.Pressed(input.KeyLeft) && in.Down(input.KeyLeft) })
		d.expect("sleep 0", func() bool { return in.Repeated(input.KeyLeft) && !in.Pressed(input.KeyLeft) })
		d.expect("keyup Left", func() bool { return in.Released(input.KeyLeft) && !in.Down(input.KeyLeft) })
		d.expect("key space", func() bool { return in.Pressed(input.KeySpace) && in.Released(input.KeySpace) })
		d.expect("type Hi!", func() bool { return string(in.Text()) == "Hi!" })
	})
}

func TestMouseReachesTheFrame(t *testing.T) {
	withDesk(t, func(d *desk) {
		in := &d.seen
		d.expect("mousemove --window WINDOW 30 20", func() bool { return in.Cursor() == geom.V(30, 20) })
		d.expect("mousedown 1", func() bool { return in.Pressed(input.MouseLeft) && in.Down(input.MouseLeft) })
		d.expect("mousemove --window WINDOW 250 15", func() bool { return in.Motion() == geom.V(220, -5) })
		d.expect("mouseup 1 mousemove --window WINDOW 5 5", func() bool { return in.Released(input.MouseLeft) })
		d.expect("click 3", func() bool { return in.Pressed(input.MouseRight) })
		d.expect("click 4 click 4", func() bool { return in.Scroll() == geom.V(0, 2) })
	})
}

func TestLosingTheFocusReleasesWhatIsHeld(t *testing.T) {
	withDesk(t, func(d *desk) {
		other := newDesk(t, "other")
		defer d.xdotool("keyup w mouseup 1")
		in := &d.seen
		d.expect("windowraise WINDOW windowfocus --sync WINDOW mousemove --window WINDOW 9 9 keydown w mousedown 1",
			func() bool { return in.Down(input.KeyW) && in.Down(input.MouseLeft) })
		d.expect("windowfocus "+other.id, func() bool {
			return in.Released(input.KeyW) && !in.Down(input.KeyW) && !in.Down(input.MouseLeft)
		})
		if in.Focused() || !in.LostFocus() {
			t.Errorf("focused %v, lost %v", in.Focused(), in.LostFocus())
		}
		d.expect("windowfocus WINDOW", in.Focused)
	})
}

func TestResizeReachesTheFrame(t *testing.T) {
	withDesk(t, func(d *desk) {
		if d.win.Size() != image.Pt(200, 100) || d.win.Scale() != 1 {
			t.Errorf("opened with size %v and scale %v", d.win.Size(), d.win.Scale())
		}
		d.expect("windowsize WINDOW 320 240", func() bool { return d.size == image.Pt(320, 240) })
	})
}

func TestSetTitle(t *testing.T) {
	withDesk(t, func(d *desk) {
		d.win.SetTitle("renamed")
		d.expect("search --sync --name ^renamed$", func() bool { return d.xdotool("getwindowname WINDOW") == "renamed" })
	})
}

func TestStopFromAnotherGoroutine(t *testing.T) {
	withDesk(t, func(d *desk) {
		running := make(chan struct{}, 1)
		go func() { <-running; d.win.Stop() }()
		var total time.Duration
		err := d.win.Run(func(elapsed time.Duration, _ *input.State, _ image.Point) error {
			if total += elapsed; total > patience {
				return errors.New("the loop did not stop")
			}
			select {
			case running <- struct{}{}:
			default:
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}
