package sandbox

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

func TestPadsAndTouchesAreActivityButStickNoiseIsNot(t *testing.T) {
	var a activity
	var in input.State
	pad := in.Pad(0)
	for i, frame := range []struct {
		feed func()
		calm int
	}{
		{pad.Plug, 0},
		{func() { pad.MoveSticks(geom.V(0.1, -0.1), geom.V(-0.05, 0)) }, 1},
		{func() { pad.MoveSticks(geom.V(-0.1, 0), geom.Vec2{}); pad.PullTriggers(0.02, 0) }, 2},
		{func() { pad.MoveSticks(geom.V(0.3, 0), geom.Vec2{}) }, 0},
		{func() { in.MoveTouch(1, geom.V(4, 4)); in.EndTouch(1) }, 0},
		{func() {}, 1},
		{func() { in.SetFocused(false) }, 0},
	} {
		frame.feed()
		if a.note(&in, image.Point{}); a.calm != frame.calm {
			t.Errorf("frame %d: calm for %d frames, want %d", i, a.calm, frame.calm)
		}
		in.ClearEvents()
	}
}
