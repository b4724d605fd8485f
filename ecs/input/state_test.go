package input

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

type reading struct{ down, pressed, released, repeated bool }

func read(s *State, k Key) reading {
	return reading{s.Down(k), s.Pressed(k), s.Released(k), s.Repeated(k)}
}

func TestKeyThroughItsLife(t *testing.T) {
	press, release := (*State).Press, (*State).Release
	frames := []struct {
		name string
		feed []func(*State, Key)
		want reading
	}{
		{"released while up", []func(*State, Key){release}, reading{}},
		{"pressed", []func(*State, Key){press}, reading{down: true, pressed: true, repeated: true}},
		{"held", nil, reading{down: true}},
		{"repeating", []func(*State, Key){press}, reading{down: true, repeated: true}},
		{"let go and pressed again", []func(*State, Key){release, press}, reading{true, true, true, true}},
		{"released", []func(*State, Key){release}, reading{released: true}},
		{"tapped", []func(*State, Key){press, release}, reading{pressed: true, released: true, repeated: true}},
		{"idle", nil, reading{}},
	}
	var s State
	for _, frame := range frames {
		for _, feed := range frame.feed {
			feed(&s, KeySpace)
		}
		if got := read(&s, KeySpace); got != frame.want {
			t.Errorf("%s: got %+v, want %+v", frame.name, got, frame.want)
		}
		s.ClearEvents()
	}
}

func TestEveryKeyHasItsOwnBitAndName(t *testing.T) {
	for k := Key(1); k < keyEnd; k++ {
		var s State
		s.Press(k)
		for other := range Key(255) {
			if s.Down(other) != (other == k) {
				t.Fatalf("after pressing %v, Down(%v) = %v", k, other, s.Down(other))
			}
		}
		if first := slices.Index(keyNames[:], k.String()); first != int(k) {
			t.Errorf("key %d has the name %q, like key %d", k, k, first)
		}
	}
}

func TestUnknownKeysAreIgnored(t *testing.T) {
	var s State
	for _, k := range []Key{0, keyEnd, 255} {
		s.Press(k)
	}
	if s != (State{}) {
		t.Error("an unknown key changed the state")
	}
	if got := Key(255).String(); got != "Key(255)" {
		t.Errorf("name is %q", got)
	}
}

func TestAxis(t *testing.T) {
	for want, held := range map[float64][]Key{-1: {KeyA}, 1: {KeyD}, 0: {KeyA, KeyD}} {
		var s State
		for _, k := range held {
			s.Press(k)
		}
		if got := s.Axis(KeyA, KeyD); got != want {
			t.Errorf("holding %v gives %v, want %v", held, got, want)
		}
	}
}

func TestCursorStaysAndMotionIsAnEvent(t *testing.T) {
	var s State
	s.MoveCursor(geom.V(100, 100))
	s.MoveCursor(geom.V(103, 100))
	s.MoveCursor(geom.V(105, 90))
	if got := s.Motion(); got != geom.V(5, -10) {
		t.Errorf("motion is %v, want (5, -10): placing the cursor is no motion", got)
	}
	s.ClearEvents()
	s.MoveCursor(geom.V(106, 90))
	if s.Cursor() != geom.V(106, 90) || s.Motion() != geom.V(1, 0) {
		t.Errorf("next frame: cursor %v, motion %v", s.Cursor(), s.Motion())
	}
}

func TestFixedPhaseSeesATapOnceHoweverStepsFall(t *testing.T) {
	for _, stepsPerFrame := range [][]int{{0, 0, 0, 1, 1}, {3, 1}, {1, 1}, {0, 8, 0, 8}} {
		var frame, fixed State
		frame.Press(KeySpace)
		frame.Release(KeySpace)
		jumps := 0
		for _, steps := range stepsPerFrame {
			fixed.Merge(&frame)
			frame.ClearEvents()
			for range steps {
				if fixed.Pressed(KeySpace) {
					jumps++
				}
				fixed.ClearEvents()
			}
		}
		if jumps != 1 {
			t.Errorf("frames of %v steps: %d jumps, want 1", stepsPerFrame, jumps)
		}
	}
}

func TestMergingFramesEqualsFeedingOneState(t *testing.T) {
	frames := []func(*State){
		func(s *State) { s.MoveCursor(geom.V(1, 2)); s.Press(KeyA); s.Type('a') },
		func(s *State) { s.MoveCursor(geom.V(4, 4)); s.AddScroll(geom.V(0, 1)); s.Press(KeyNumpadEnter) },
		func(s *State) { s.Release(KeyA); s.AddScroll(geom.V(1, 1)); s.Type('é', '語') },
		func(*State) {},
	}
	var frame, merged, direct State
	for _, feed := range frames {
		feed(&direct)
		feed(&frame)
		merged.Merge(&frame)
		frame.ClearEvents()
	}
	if merged != direct {
		t.Errorf("merged %+v\nwant %+v", merged, direct)
	}
	if text := string(merged.Text()); text != "aé語" || merged.Scroll() != geom.V(1, 2) {
		t.Errorf("text %q, scroll %v", text, merged.Scroll())
	}
}

func TestUnreadTextIsBounded(t *testing.T) {
	var s State
	for i := range rune(1000) {
		s.Type(i)
	}
	if text := s.Text(); len(text) != maxText || text[maxText-1] != maxText-1 {
		t.Errorf("kept %v, want the first %d", text, maxText)
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	var frame, fixed State
	allocs := testing.AllocsPerRun(100, func() {
		frame.Press(KeyA)
		frame.Type('a')
		frame.Release(KeyA)
		fixed.Merge(&frame)
		frame.ClearEvents()
		fixed.ClearEvents()
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestKeysAreSavedByName(t *testing.T) {
	const text = `["None","MouseLeft","7","NumpadEnter","Key(255)"]`
	keys := []Key{0, MouseLeft, Key7, KeyNumpadEnter, 255}
	if got, err := json.Marshal(keys); err != nil || string(got) != text {
		t.Errorf("saved as %s, with the error %v", got, err)
	}
	var loaded []Key
	if err := json.Unmarshal([]byte(text), &loaded); err != nil || !slices.Equal(loaded, keys) {
		t.Errorf("loaded as %v, with the error %v", loaded, err)
	}
	if err := new(Key).UnmarshalText([]byte("Spacebar")); err == nil || !strings.Contains(err.Error(), `unknown key "Spacebar"`) {
		t.Errorf("an unknown name gives the error %v", err)
	}
}

func TestAKeySavedBeforeItHadANameLoads(t *testing.T) {
	var k Key
	if err := k.UnmarshalText([]byte("Key(120)")); err != nil || k != 120 || !k.OnPad() {
		t.Errorf("loaded as %v, with the error %v", k, err)
	}
}

// feedEverything leaves no field of a State zero.
func feedEverything(s *State) {
	_ = s.SetDeadZone(0.1)
	s.SetFocused(true)
	s.Press(KeySpace)
	s.Press(PadLeftTrigger)
	s.MoveTouch(1, geom.V(1, 1))
	s.SetFocused(false)
	s.Press(MouseLeft)
	s.MoveCursor(geom.V(1, 2))
	s.AddMotion(geom.V(1, 2))
	s.AddScroll(geom.V(0, 1))
	s.Type('a')
}

func TestMergeAndClearEventsKnowEveryField(t *testing.T) {
	var s, merged State
	feedEverything(&s)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[State]()) {
		if reflect.ValueOf(s).FieldByIndex(field.Index).IsZero() {
			t.Errorf("feedEverything does not set %s", field.Name)
		}
	}
	if merged.Merge(&s); merged != s {
		t.Errorf("merged %+v\nwant %+v", merged, s)
	}
	s.ClearEvents()
	if merged.Merge(&s); merged.PressedKey() != MouseLeft || !merged.LostFocus() || len(merged.Touches()) != 1 {
		t.Error("a quiet frame took events away")
	}
	twice := s
	if twice.Merge(&s); twice != s || s.LostFocus() || s.PressedKey() != 0 || len(s.Touches()) != 0 {
		t.Errorf("events are left in %+v", s)
	}
}

func TestAStateStaysSmall(t *testing.T) {
	if size := reflect.TypeFor[State]().Size(); size > 2048 {
		t.Errorf("a State takes %d bytes, and is copied twice in each step", size)
	}
}

func TestTheDocOfKeyListsEveryKey(t *testing.T) {
	source, err := os.ReadFile("key.go")
	if err != nil {
		t.Fatal(err)
	}
	doc, _, _ := strings.Cut(string(source), "type Key ")
	inRange := regexp.MustCompile(`^([A-Z]|(F|Numpad)?\d+)$`)
	for _, name := range keyNames[1:] {
		if !inRange.MatchString(name) && !regexp.MustCompile(`\s(Key)?`+name+`\s`).MatchString(doc) {
			t.Errorf("%s is missing", name)
		}
	}
}
