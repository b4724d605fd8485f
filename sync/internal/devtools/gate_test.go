package devtools

import (
	"testing"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

func TestPadsTouchesAndFocusPassAGateThatIsShut(t *testing.T) {
	var g gate
	var in, want input.State
	for i, feed := range []func(*input.State){
		func(s *input.State) { s.Pad(1).MoveSticks(geom.V(0.7, 0), geom.Vec2{}); s.MoveTouch(3, geom.V(1, 2)) },
		func(s *input.State) { s.Press(input.PadSouth); s.Pad(1).Unplug() },
		func(s *input.State) { s.SetFocused(false) },
	} {
		in.Press(input.KeyA)
		in.AddScroll(geom.V(0, 1))
		feed(&in)
		feed(&want)
		if g.pass(&in, claim{pointer: true, keyboard: true}); g.state != want {
			t.Errorf("frame %d came through as %+v", i, g.state)
		}
		in.ClearEvents()
		want.ClearEvents()
	}
}

func TestACapturedMousesMotionPassesBesideAClaimedKey(t *testing.T) {
	var g gate
	var in input.State
	in.MoveCursor(geom.V(9, 9))
	in.AddMotion(geom.V(300, -2))
	in.Press(input.KeyA)
	if g.pass(&in, claim{keyboard: true}); g.state.Motion() != in.Motion() || g.state.Cursor() != in.Cursor() {
		t.Errorf("the cursor is at %v, and moved by %v", g.state.Cursor(), g.state.Motion())
	}
}
