package devtools

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestPickingPanAndZoomWorkThroughAPixelPerfectCamera(t *testing.T) {
	b := newBench(t)
	// Four times 5 pixels to a metre is the bench's own scale. The bounds leave the camera no room.
	camera := b.world.Spawn(transform.At(0, 4), render.Camera{Order: 1}, render.PixelPerfect{Width: 80, Height: 50, PixelsPerMeter: 5},
		render.Follow{Target: b.box, Bounds: geom.RectAround(geom.V(0, 4), geom.V(16, 10))})
	b.advance(1)
	under := func() geom.Vec2 {
		view, _ := b.hand.views.Of(camera)
		return view.ScreenToWorld(b.input.Cursor())
	}
	b.pointAt(2.4, 7.4)
	if b.input.Press(input.MouseLeft); b.hand.under(b.input.Cursor()) != b.box {
		t.Error("the box is not under the cursor")
	}
	b.input.Release(input.MouseLeft)
	b.input.Press(input.MouseRight)
	b.advance(1)

	const pixel = 0.2
	held := under()
	for range 40 { // each move is less than one of the camera's pixels
		b.input.MoveCursor(b.input.Cursor().Add(geom.V(-1, 1)))
		if b.advance(1); under().Sub(held).Len() > pixel {
			t.Fatalf("a pan slid from %v to %v", held, under())
		}
	}
	b.input.Release(input.MouseRight)
	b.input.AddScroll(geom.V(0, 4))
	b.advance(1)
	if view, _ := b.hand.views.Of(camera); view.Size() != geom.V(8, 5) || view.Scale() != 4 || under().Sub(held).Len() > pixel {
		t.Errorf("a zoom left a view of %v, and slid from %v to %v", view.Size(), held, under())
	}
	if at := ecs.Read[transform.Transform](b.world).MustGet(camera).Position; at != geom.V(0, 4) {
		t.Errorf("looking moved the camera to %v", at)
	}
}
