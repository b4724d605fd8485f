package input

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

func testBindings() *Bindings {
	return &Bindings{
		"jump": {KeySpace, KeyW, PadSouth, PadLeftStickUp},
		"left": {KeyA, PadLeftStickLeft}, "right": {KeyD, PadLeftStickRight},
		"duck": {},
	}
}

func TestTwoControlsOfOneActionPressItOnce(t *testing.T) {
	var s State
	a := NewActions(testBindings(), &s)
	for i, frame := range []struct {
		feed func()
		want reading
	}{
		{func() { s.Press(KeySpace) }, reading{down: true, pressed: true}},
		{func() { s.Press(KeySpace); s.Press(PadSouth) }, reading{down: true}},
		{func() { s.Release(KeySpace); s.Pad(3).Press(PadSouth) }, reading{down: true}},
		{func() { s.Press(KeyW); s.Release(KeyW); s.Release(PadSouth) }, reading{down: true}},
		{s.Pad(3).Unplug, reading{released: true}},
		{func() { s.Press(KeyW); s.Release(KeyW) }, reading{pressed: true, released: true}},
		{func() { s.Press(KeyW); s.Press(KeySpace) }, reading{down: true, pressed: true}},
		{func() { s.Release(KeyW); s.Release(KeySpace); s.Press(PadSouth) }, reading{down: true, pressed: true, released: true}},
	} {
		frame.feed()
		if got := (reading{down: a.Down("jump"), pressed: a.Pressed("jump"), released: a.Released("jump")}); got != frame.want {
			t.Errorf("frame %d: got %+v, want %+v", i, got, frame.want)
		}
		s.ClearEvents()
	}
}

func TestAnActionTakesItsStrongestControl(t *testing.T) {
	var s State
	a := NewActions(testBindings(), &s)
	s.Pad(1).MoveSticks(geom.V(-0.4, 0), rest)
	if got := a.Vector("left", "right", "duck", "jump"); got != geom.V(-0.25, 0) || a.Down("left") {
		t.Errorf("a light push gives %v, down %v", got, a.Down("left"))
	}
	if s.Press(KeyD); a.Axis("left", "right") != 0.75 {
		t.Errorf("against a key, the axis is %v", a.Axis("left", "right"))
	}
	s.Release(KeyD)
	s.Press(KeyA)
	s.Press(KeyW)
	if got := a.Vector("left", "right", "duck", "jump"); a.Value("left") != 1 || !near(got, geom.V(-1, 1).Mul(math.Sqrt2/2)) {
		t.Errorf("two keys give %v, and left is %v", got, a.Value("left"))
	}
}

func TestEachPlayerReadsTheirOwnDevices(t *testing.T) {
	var s State
	all := NewActions(testBindings(), &s)
	s.Press(KeySpace)
	s.ClearEvents()
	s.Pad(1).Press(PadSouth)
	for _, c := range []struct {
		slots         []int
		down, pressed bool
	}{
		{nil, false, false},
		{[]int{0, MaxPads}, false, false},
		{[]int{1}, true, true},
		{[]int{Keyboard, 0}, true, false},
	} {
		if a := all.Only(c.slots...); a.Down("jump") != c.down || a.Pressed("jump") != c.pressed {
			t.Errorf("devices %v: down %v, pressed %v", c.slots, a.Down("jump"), a.Pressed("jump"))
		}
	}
}

func TestAMisspeltActionPanicsWithTheRightNames(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, `unknown action "jmup" (the game has ["duck" "jump" "left" "right"])`) {
			t.Errorf("the panic is %q", got)
		}
	}()
	NewActions(testBindings(), &State{}).Down("jmup")
}

func TestTheFixedPhaseSeesEachEventOnceHoweverStepsFall(t *testing.T) {
	frames := []func(*State){
		func(s *State) { s.Pad(1).MoveSticks(geom.V(0, 0.7), rest); s.Press(KeyW); s.MoveTouch(4, rest) },
		func(s *State) { s.Pad(1).MoveSticks(geom.V(0, 1), rest); s.MoveTouch(4, geom.V(2, 0)) },
		func(s *State) { s.MoveTouch(4, geom.V(5, 0)); s.EndTouch(4) },
		func(s *State) { s.Pad(1).Unplug(); s.MoveTouch(4, rest); s.EndTouch(4) },
		func(s *State) { s.SetFocused(false); s.SetFocused(true) },
	}
	type counts struct{ jumps, landings, flicks, plugs, unplugs, losses, began, ended, motion float64 }
	for pattern := range 3 * 3 * 3 * 3 { // 0 to 2 steps in each frame, and 2 in the last
		var frame, fixed State
		var got counts
		a, digits := NewActions(testBindings(), &fixed), pattern+2*81
		for _, feed := range frames {
			feed(&frame)
			fixed.Merge(&frame)
			frame.ClearEvents()
			for range digits % 3 {
				got.jumps += oneIf(a.Pressed("jump"))
				got.landings += oneIf(a.Released("jump") && !a.Down("jump"))
				got.flicks += oneIf(fixed.Pressed(PadLeftStickUp))
				got.plugs += oneIf(fixed.Pad(1).Plugged())
				got.unplugs += oneIf(fixed.Pad(1).Unplugged())
				got.losses += oneIf(fixed.LostFocus())
				for _, touch := range fixed.Touches() {
					got.began, got.ended, got.motion = got.began+oneIf(touch.Began), got.ended+oneIf(touch.Ended), got.motion+touch.Motion.X
				}
				fixed.ClearEvents()
			}
			digits /= 3
		}
		if want := (counts{1, 1, 1, 1, 1, 1, 2, 2, 5}); got != want {
			t.Errorf("pattern %d: got %+v, want %+v", pattern, got, want)
		}
	}
}

func TestPadsTouchesAndActionsAllocateNothing(t *testing.T) {
	var frame, fixed State
	a := NewActions(testBindings(), &fixed)
	allocs := testing.AllocsPerRun(100, func() {
		feedEverything(&frame)
		frame.Pad(99).Press(PadSouth)
		fixed.Merge(&frame)
		if !a.Only(Keyboard, 0).Pressed("jump") || fixed.PressedKey() == 0 || fixed.Pad(99).Connected() {
			t.Fatal("the input is wrong")
		}
		frame.ClearEvents()
		fixed.ClearEvents()
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
