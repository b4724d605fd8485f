package input_test

import (
	"bytes"
	"encoding/binary"
	"math"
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

func TestBytesWithAControlOutOfRangeAreRefused(t *testing.T) {
	var s, back input.State
	if err := s.SetDeadZone(0); err != nil {
		t.Fatal(err)
	}
	s.Pad(0).MoveSticks(geom.V(-1, 0), geom.Vec2{})
	data, _ := s.AppendBinary(nil)
	if err := back.UnmarshalBinary(data); err != nil {
		t.Fatalf("the limits themselves were refused: %v", err)
	}
	stick := func(x float32) []byte { return binary.AppendUvarint(nil, uint64(math.Float32bits(x))) }
	zoneOffset := func(x float64) []byte { return binary.AppendUvarint(nil, math.Float64bits(x)) }
	for _, bad := range []float64{-1.5, 1000, math.NaN()} {
		if back.UnmarshalBinary(bytes.Replace(data, stick(-1), stick(float32(bad)), 1)) == nil {
			t.Errorf("a stick at %v was taken", bad)
		}
		if back.UnmarshalBinary(bytes.Replace(data, zoneOffset(-0.2), zoneOffset(bad), 1)) == nil {
			t.Errorf("a dead zone that is off by %v was taken", bad)
		}
	}
}
