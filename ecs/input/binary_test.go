package input_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

func TestAStateComesBackFromItsBytesAndFromNoPartOfThem(t *testing.T) {
	var s, back input.State
	if err := s.SetDeadZone(0.3); err != nil {
		t.Fatal(err)
	}
	s.Press(input.KeyA)
	s.Press(input.KeyA)
	s.Type('ß')
	s.MoveCursor(geom.V(1, 2))
	s.MoveCursor(geom.V(-3.25, 2))
	s.AddScroll(geom.V(0, 1))
	s.Pad(2).MoveSticks(geom.V(1, 0), geom.V(0, -0.7))
	s.MoveTouch(-1, geom.V(5, 6))
	for _, more := range []func(){func() {}, func() { s.SetFocused(false) }} {
		more()
		data, _ := s.AppendBinary(nil)
		if err := back.UnmarshalBinary(data); err != nil || back != s {
			t.Errorf("it came back changed; %v", err)
		}
		for n := range data {
			if back.UnmarshalBinary(data[:n]) == nil || back != s {
				t.Fatalf("%d of %d bytes were taken", n, len(data))
			}
		}
	}
}
