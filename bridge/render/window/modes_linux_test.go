//go:build cgo

package window_test

import (
	"image"
	"image/color"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/gltest"
)

// after runs a script, and frames until all its events have arrived: a turn of the wheel comes last.
func (d *desk) after(script string) {
	d.t.Helper()
	d.expect(script+" click 4", func() bool { return d.seen.Scroll().Y == 1 })
}

func (d *desk) wantPlace(fullscreen bool, corner string, size image.Point) {
	d.t.Helper()
	d.expect("sleep 0", func() bool { return d.size == size })
	if got := d.xdotool("getwindowgeometry WINDOW"); !strings.Contains(got, "Position: "+corner+" ") || d.win.Fullscreen() != fullscreen {
		d.t.Errorf("fullscreen is %v, want %v at %s:\n%s", d.win.Fullscreen(), fullscreen, corner, got)
	}
}

func (d *desk) wantCursor(at, motion geom.Vec2) {
	d.t.Helper()
	if d.seen.Cursor() != at || d.seen.Motion() != motion {
		d.t.Errorf("the cursor is at %v and moved by %v, want %v and %v", d.seen.Cursor(), d.seen.Motion(), at, motion)
	}
}

func TestFullscreenFillsTheMonitorAndGivesThePlaceBack(t *testing.T) {
	withDesk(t, func(d *desk) {
		d.after("windowmove --sync WINDOW 70 40 mousemove 100 60")
		for range 2 {
			d.win.SetFullscreen(true)
			d.win.SetFullscreen(true)
			d.wantPlace(true, "0,0", image.Pt(640, 480))
			d.wantCursor(geom.V(100, 60), geom.Vec2{})
			d.win.SetFullscreen(false)
			d.wantPlace(false, "70,40", image.Pt(200, 100))
			d.wantCursor(geom.V(30, 20), geom.Vec2{})
		}
	})
}

func TestOpeningFullscreen(t *testing.T) {
	gltest.OnMain(t, func() {
		d := openDesk(t, window.Config{Title: t.Name(), Fullscreen: true})
		d.wantPlace(true, "0,0", image.Pt(640, 480))
		d.win.SetFullscreen(false)
		d.wantPlace(false, "0,0", image.Pt(200, 100))
	})
}

func TestOpeningUnderTheCursorIsNoLossOfFocus(t *testing.T) {
	withDesk(t, func(d *desk) {
		d.xdotool("mousemove 10 10 windowfocus 1") // PointerRoot, as on a new server
		d.win.Close()
		d = newDesk(t, "next")
		if d.after(""); d.seen.LostFocus() || !d.seen.Focused() {
			t.Errorf("focused %v, lost %v", d.seen.Focused(), d.seen.LostFocus())
		}
	})
}

func TestACapturedCursorMovesWithoutEdgesOrJumps(t *testing.T) {
	withDesk(t, func(d *desk) {
		start := geom.V(30, 20)
		d.after("mousemove --window WINDOW 30 20")
		d.win.SetCursorMode(window.CursorCaptured)
		d.after("")
		d.wantCursor(start, geom.Vec2{})
		for range 12 { // farther than the screen is wide
			d.after("mousemove_relative 60 7")
			d.wantCursor(start, geom.V(60, 7))
		}
		d.win.SetCursorMode(window.CursorNormal)
		d.after("")
		d.wantCursor(start, geom.Vec2{})

		d.win.SetCursorMode(window.CursorCaptured)
		d.win.SetCursorMode(window.CursorNormal)
		d.after("")
		d.wantCursor(start, geom.Vec2{})
		d.after("mousemove_relative 5 5")
		d.wantCursor(geom.V(35, 25), geom.V(5, 5))
	})
}

func TestACapturedCursorIsFreeWithoutTheFocusAndReturnsWithoutAJump(t *testing.T) {
	withDesk(t, func(d *desk) {
		other := newDesk(t, "other")
		d.after("windowraise WINDOW windowfocus --sync WINDOW mousemove --window WINDOW 30 20")
		d.win.SetCursorMode(window.CursorCaptured)
		d.after("")
		d.expect("windowfocus "+other.id, d.seen.LostFocus)
		if got := d.xdotool("mousemove 600 400 getmouselocation"); !strings.HasPrefix(got, "x:600 y:400") {
			t.Errorf("the cursor is held at %s", got)
		}
		d.expect("mousemove 10 10 windowfocus WINDOW mousemove 500 300", d.seen.Focused)
		d.wantCursor(geom.V(30, 20), geom.Vec2{})
		d.after("")
		d.wantCursor(geom.V(30, 20), geom.Vec2{})
		d.after("mousemove_relative 9 3")
		d.wantCursor(geom.V(30, 20), geom.V(9, 3))
	})
}

func TestAHiddenCursorStillPoints(t *testing.T) {
	withDesk(t, func(d *desk) {
		d.win.SetCursorMode(window.CursorHidden)
		d.after("mousemove --window WINDOW 44 33")
		if mode := glfw.GetCurrentContext().GetInputMode(glfw.CursorMode); mode != glfw.CursorHidden || d.seen.Cursor() != geom.V(44, 33) {
			t.Errorf("the mode is %#x, and the cursor at %v", mode, d.seen.Cursor())
		}
	})
}

func TestSetIcon(t *testing.T) {
	withDesk(t, func(d *desk) {
		sheet := image.NewNRGBA(image.Rect(0, 0, 1024, 1024))
		sheet.Set(5, 5, color.NRGBA{R: 0x11, G: 0x22, B: 0x33, A: 0x80})
		for _, c := range []struct {
			icon image.Image
			want string
		}{
			{sheet, "= 0x400, 0x400, "},
			{sheet.SubImage(image.Rect(5, 5, 7, 6)), "= 0x2, 0x1, 0x80112233, 0x0"},
			{nil, "not found"},
		} {
			if err := d.win.SetIcon(c.icon); err != nil {
				t.Fatal(err)
			}
			glfw.GetCurrentContext().GetSize() // a round trip
			out, err := exec.CommandContext(t.Context(), "xprop", "-id", d.id, "-len", "64", "-f", "_NET_WM_ICON", "32x", "_NET_WM_ICON").CombinedOutput()
			if !strings.Contains(string(out), c.want) {
				t.Errorf("xprop (`make test` installs it) says %s, with the error %v; want %s", out, err, c.want)
			}
		}
		for _, width := range []int{0, 1025} {
			if d.win.SetIcon(image.NewGray(image.Rect(0, 0, width, 1))) == nil {
				t.Errorf("no error for an icon %d wide", width)
			}
		}
	})
}

func TestGLFWTakesMappings(t *testing.T) {
	withDesk(t, func(d *desk) {
		if err := d.win.AddPadMappings("03000000aaaa0000bbbb000000000000,Test Pad,a:b0,leftx:a0,platform:Linux,"); err != nil {
			t.Error(err)
		}
		d.expect("key a", func() bool { return d.seen.Pressed(input.KeyA) }) // an error of GLFW's would surface here
	})
}
