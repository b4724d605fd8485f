package window

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem2d/tandem/bridge/render/internal/windowing"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

type fakePad struct {
	padReading
	model string
}

func (f *fakeSystem) padModel(joystick int) string { return f.joysticks[joystick].model }

func (f *fakeSystem) readPad(joystick int, into *padReading) bool {
	pad := f.joysticks[joystick]
	if pad != nil {
		*into = pad.padReading
	}
	return pad != nil
}

// nextInput returns what one frame is given.
func nextInput(t *testing.T, w *Window) *input.State {
	t.Helper()
	var in input.State
	runFrames(t, w, 1, func(int) { in = w.input })
	return &in
}

func TestAPadReachesTheFrame(t *testing.T) {
	w, f := newFake(Config{}, 0)
	pad := &fakePad{padReading: padReading{leftY: -1, rightX: -1, leftTrigger: -1, rightTrigger: 1}}
	f.joysticks[3], pad.buttons[0] = pad, 1
	got := nextInput(t, w).Pad(0)
	if !got.Plugged() || !got.Pressed(input.PadSouth) || got.LeftStick() != geom.V(0, 1) || got.RightStick() != geom.V(-1, 0) ||
		got.Value(input.PadLeftTrigger) != 0 || got.Value(input.PadRightTrigger) != 1 {
		t.Errorf("the first frame has %+v", w.input)
	}
	if got := nextInput(t, w).Pad(0); got.Plugged() || got.PressedKey() != 0 || !got.Down(input.PadSouth) {
		t.Errorf("the second frame has %+v", w.input)
	}
	pad.buttons[0], pad.rightTrigger = 0, 0
	if got := nextInput(t, w).Pad(0); !got.Released(input.PadSouth) || got.Value(input.PadRightTrigger) != 0 {
		t.Errorf("with a button let go and a trigger that says nothing: %+v", w.input)
	}
	f.joysticks[3] = nil
	if got := nextInput(t, w).Pad(0); !got.Unplugged() || got.Connected() || !got.Released(input.PadLeftStickUp) {
		t.Errorf("unplugged: %+v", w.input)
	}
}

func TestTheWindowsDeadZoneLasts(t *testing.T) {
	w, f := newFake(Config{}, 0)
	f.joysticks[0] = &fakePad{padReading: padReading{leftX: 0.75}}
	if w.SetDeadZone(0.5) != nil || w.SetDeadZone(1) == nil {
		t.Error("want 0.5 taken and 1 refused")
	}
	for range 2 {
		if got := nextInput(t, w).Pad(0).LeftStick(); got != geom.V(0.5, 0) {
			t.Errorf("the stick is at %v", got)
		}
	}
}

func TestPadsKeepTheirSlotsAndGetThemBack(t *testing.T) {
	w, f := newFake(Config{}, 0)
	pads := map[rune]*fakePad{} // each holds a button that tells it apart
	for i, name := range "abcdefghi" {
		pads[name] = &fakePad{model: string(name)}
		pads[name].buttons[i] = 1
	}
	for _, c := range []struct{ joysticks, slots string }{
		{".a..bc", "abc"},
		{".....c", "..c"},
		{"b....c", ".bc"},
		{"bd...c", "dbc"},
		{"bdaefcghi", "dbcaefgh"},
		{"bd.efcghi", "dbciefgh"},
	} {
		clear(f.joysticks[:])
		for i, name := range c.joysticks {
			f.joysticks[i] = pads[name]
		}
		in, got := nextInput(t, w), ""
		for slot := range input.MaxPads {
			got += string(".abcdefghi"[1+slices.IndexFunc(padButtons[:], in.Pad(slot).Down)])
		}
		if strings.TrimRight(got, ".") != c.slots {
			t.Errorf("the joysticks %s have the slots %s, want %s", c.joysticks, got, c.slots)
		}
	}
}

func TestIdleEndsForAPadButNotForItsNoise(t *testing.T) {
	for name, c := range map[string]struct {
		event func(*Window, *fakeSystem)
		want  time.Duration
	}{
		"nothing":   {func(*Window, *fakeSystem) {}, 995 * ms},
		"a button":  {func(_ *Window, f *fakeSystem) { f.joysticks[0].buttons[7] = 1 }, 50 * ms},
		"a stick":   {func(_ *Window, f *fakeSystem) { f.joysticks[0].rightX = 0.3 }, 50 * ms},
		"unplugged": {func(_ *Window, f *fakeSystem) { f.joysticks[0] = nil }, 50 * ms},
		"a key":     {func(w *Window, _ *fakeSystem) { w.input.Press(input.KeyA) }, 50 * ms},
		"uncovered": {func(_ *Window, f *fakeSystem) { f.damaged = true }, 50 * ms},
		"Stop":      {func(w *Window, _ *fakeSystem) { w.Stop() }, 50 * ms},
	} {
		w, f := newFake(Config{Unpaced: true}, 0)
		pad, start := &fakePad{padReading: padReading{leftX: 0.1}}, f.time
		f.joysticks[0] = pad
		f.onPoll = func() {
			if pad.leftX = -pad.leftX; f.time.Sub(start) == 50*ms {
				c.event(w, f)
			}
		}
		times := runFrames(t, w, 2, func(int) { w.Idle(995 * ms) })
		if got := f.time.Sub(start); got != c.want || slices.Max(times) != 0 {
			t.Errorf("%s: waited %v, want %v; the frames were told %v", name, got, c.want, times)
		}
	}
}

func TestPollingPadsAllocatesNothing(t *testing.T) {
	w, f := newFake(Config{}, 0)
	for i := range f.joysticks {
		f.joysticks[i] = &fakePad{}
	}
	nextInput(t, w)
	if allocs := testing.AllocsPerRun(20, func() { w.Idle(30 * ms); w.gatherEvents() }); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

func TestMappingsAreCleanedOrRefusedByLine(t *testing.T) {
	const good = "03000000aaaa0000BBBB000000000000,Test Pad,a:b0,leftx:a0,platform:Linux,"
	const file = "\ufeff" + good + "\r\n# Windows\r\n\r\nxinput,Any,a:b0,\r\n  " + good
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(file)
	for _, text := range []string{file, wide} {
		if got, err := windowing.CleanMappings(text); err != nil || got != good+"\n"+good+"\n" {
			t.Errorf("got %q and the error %v", got, err)
		}
	}
	for bad, want := range map[string]string{
		"controllers.txt": `line 2 of the pad mappings starts with "controllers.txt"`,
		good[1:]:          "32 hex digits",
		good[:42]:         "a:b0",
		strings.Replace(good, "Test", strings.Repeat("x", 124), 1): "too long",
		good + strings.Repeat("b:b1,", 200):                        "too long",
	} {
		w, _ := newFake(Config{}, 0) // which would panic if it were given any
		if err := w.AddPadMappings(good + "\n" + bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives the error %v, want %s", bad, err, want)
		}
	}
}
