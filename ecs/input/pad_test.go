package input

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
)

var rest geom.Vec2

func near(a, b geom.Vec2) bool { return a.Sub(b).Len() < 1e-7 } // a pad holds float32

func TestEveryControlOfEveryPadIsItsOwn(t *testing.T) {
	for slot := range MaxPads {
		for k := PadSouth; k.OnPad(); k++ {
			var s State
			s.Pad(slot).Press(k)
			for other := range MaxPads {
				for j := range Key(255) {
					p, want := s.Pad(other), other == slot && j == k
					if p.Down(j) != want || p.Pressed(j) != want || p.Value(j) != oneIf(want) {
						t.Fatalf("after %v on pad %d, %v on pad %d reads %+v", k, slot, j, other, p.read(j))
					}
				}
			}
			if read(&s, k) != (reading{down: true, pressed: true, repeated: true}) || s.PressedKey() != k || s.Pad(slot).PressedKey() != k {
				t.Fatalf("%v on pad %d reads %+v from all pads", k, slot, read(&s, k))
			}
			s.ClearEvents()
			s.Pad(slot).Press(k)
			if s.Pad(slot).Release(k); read(&s, k) != (reading{released: true}) || !s.Pad(slot).Released(k) || s.PressedKey() != 0 {
				t.Fatalf("%v held and let go reads %+v", k, read(&s, k))
			}
		}
	}
}

func TestTheDeadZoneIsRoundAndRescaled(t *testing.T) {
	for raw, want := range map[geom.Vec2]geom.Vec2{
		{X: 0.14, Y: -0.14}: {},
		{X: 0.2}:            {},
		{Y: 0.6}:            {Y: 0.5},
		{X: -0.36, Y: 0.48}: {X: -0.3, Y: 0.4},
		{X: 0.96, Y: 0.28}:  {X: 0.96, Y: 0.28},
		{X: 1, Y: -1}:       {X: math.Sqrt2 / 2, Y: -math.Sqrt2 / 2},
		{X: math.NaN()}:     {},
		{Y: math.Inf(1)}:    {},
	} {
		var s State
		p := s.Pad(2)
		p.MoveSticks(raw, raw.Neg())
		if !near(p.LeftStick(), want) || !near(p.RightStick(), want.Neg()) {
			t.Errorf("%v gives %v and %v, want %v and its opposite", raw, p.LeftStick(), p.RightStick(), want)
		}
		if got := geom.V(s.Axis(PadLeftStickLeft, PadLeftStickRight), s.Axis(PadLeftStickDown, PadLeftStickUp)); got != p.LeftStick() {
			t.Errorf("%v gives the axes %v", raw, got)
		}
	}
}

func TestNoiseInsideTheDeadZoneChangesNothing(t *testing.T) {
	var s State
	s.Pad(0).Plug()
	before := s
	s.Pad(0).MoveSticks(geom.V(-0.1, -0.05), geom.V(0, 0.19))
	s.Pad(0).PullTriggers(0.04, math.NaN())
	if s != before || s.Pad(0).LeftStick().Angle() != 0 {
		t.Errorf("the pad is %+v", s.pads[0])
	}
}

func TestSetDeadZone(t *testing.T) {
	var s State
	for zone, want := range map[float64]float64{0: 0.75, 0.5: 0.5, 0.8: 0} {
		if err := s.SetDeadZone(zone); err != nil {
			t.Fatal(err)
		}
		s.ClearEvents()
		if s.Pad(0).MoveSticks(geom.V(0.75, 0), rest); s.Value(PadLeftStickRight) != want {
			t.Errorf("a dead zone of %v gives %v, want %v", zone, s.Value(PadLeftStickRight), want)
		}
	}
	for _, zone := range []float64{-0.1, 1, math.NaN()} {
		if before := s; s.SetDeadZone(zone) == nil || s != before {
			t.Errorf("a dead zone of %v was taken", zone)
		}
	}
}

func TestATremblingStickOrTriggerPressesOnce(t *testing.T) {
	for k, move := range map[Key]func(Pad, float64){
		PadRightStickDown: func(p Pad, v float64) { p.MoveSticks(rest, geom.V(0, -0.2-0.8*v)) },
		PadLeftTrigger:    func(p Pad, v float64) { p.PullTriggers(0.05+0.95*v, 0) },
	} {
		var s State
		for _, frame := range []struct {
			value float64
			want  reading
		}{
			{0.45, reading{}},
			{0.51, reading{down: true, pressed: true, repeated: true}},
			{0.45, reading{down: true}},
			{0.51, reading{down: true}},
			{0.39, reading{released: true}},
			{0.45, reading{}},
		} {
			if move(s.Pad(0), frame.value); read(&s, k) != frame.want || float32(s.Value(k)) != float32(frame.value) {
				t.Errorf("%v at %v: %+v with the value %v", k, frame.value, read(&s, k), s.Value(k))
			}
			s.ClearEvents()
		}
	}
}

func TestReleasingOneSideOfAStickLeavesTheOther(t *testing.T) {
	var s State
	s.Press(PadLeftStickLeft)
	s.Press(PadLeftStickRight)
	s.Release(PadLeftStickLeft)
	if s.Pad(0).LeftStick() != geom.V(1, 0) || !s.Released(PadLeftStickLeft) || !s.Down(PadLeftStickRight) {
		t.Errorf("the pad is %+v", s.pads[0])
	}
}

func TestUnpluggingReleasesEverything(t *testing.T) {
	var s State
	p, other := s.Pad(1), s.Pad(0)
	status := func() [3]bool { return [3]bool{p.Connected(), p.Plugged(), p.Unplugged()} }
	other.Press(PadSouth)
	p.Press(PadSouth)
	p.MoveSticks(geom.V(0, 1), rest)
	p.PullTriggers(0, 1)
	if status() != [3]bool{true, true, false} {
		t.Errorf("plugged: %v", status())
	}
	if s.ClearEvents(); status() != [3]bool{true, false, false} {
		t.Errorf("a frame later: %v", status())
	}
	p.Unplug()
	if status() != [3]bool{false, false, true} || !p.Released(PadSouth) || !p.Released(PadLeftStickUp) || !p.Released(PadRightTrigger) {
		t.Errorf("unplugged: %+v", s.pads[1])
	}
	if s.ClearEvents(); s.pads[1] != (padState{}) || !other.Down(PadSouth) {
		t.Errorf("the pads are left as %+v", s.pads[:2])
	}
}

func TestASlotThatDoesNotExistIsAtRest(t *testing.T) {
	var s State
	s.Press(KeyA)
	before := s
	s.Pad(0).Press(KeyB)
	for _, slot := range []int{-1, MaxPads, 99} {
		p := s.Pad(slot)
		p.Press(PadSouth)
		p.MoveSticks(geom.V(1, 0), rest)
		if p.Connected() || p.PressedKey() != 0 || p.LeftStick() != rest || s != before {
			t.Errorf("slot %d took input", slot)
		}
	}
}

func TestLosingTheFocusReleasesAllAndStillsThePads(t *testing.T) {
	var s State
	held := []Key{KeyW, MouseLeft, PadSouth, PadLeftStickUp}
	for _, k := range held {
		s.Press(k)
	}
	s.MoveTouch(1, rest)
	s.ClearEvents()
	s.SetFocused(false)
	s.Press(PadSouth)
	s.Pad(0).MoveSticks(geom.V(0, 1), rest)
	s.Pad(0).PullTriggers(1, 1)
	for _, k := range held {
		if read(&s, k) != (reading{released: true}) {
			t.Errorf("%v reads %+v", k, read(&s, k))
		}
	}
	if s.Focused() || !s.LostFocus() || !s.Touches()[0].Canceled || !s.Pad(0).Connected() || s.PressedKey() != 0 {
		t.Errorf("focused %v, lost %v, touches %v, pad %+v", s.Focused(), s.LostFocus(), s.Touches(), s.pads[0])
	}
	s.ClearEvents()
	s.SetFocused(false)
	s.SetFocused(true)
	if s.Press(PadSouth); !s.Focused() || s.LostFocus() || !s.Pressed(PadSouth) {
		t.Error("the focus did not come back cleanly")
	}
}
