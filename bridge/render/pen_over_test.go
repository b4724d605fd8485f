package render_test

import (
	"bytes"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestAPenOverACameraDrawsInItsPixels(t *testing.T) {
	s := softStage(t)
	s.setTexture("icon", quarters())
	// In the picture of 100 x 100 it is enlarged three times, at (5, 20).
	camera := s.Spawn(render.Camera{}, render.PixelPerfect{Width: 30, Height: 20})
	draw := func(pen render.Pen, origin geom.Vec2, scale float64) []byte {
		at := func(x, y float64) geom.Vec2 { return origin.Add(geom.V(x, y).Mul(scale)) }
		pen.Rect(geom.Rect{Min: at(1, 1), Max: at(29, 19)}, render.Ink{Width: scale, Corner: 2 * scale})
		pen.Image("icon", geom.Rect{Min: at(2, 2), Max: at(6, 6)}, render.ImageStyle{Filter: render.FilterNearest})
		pen.Polyline([]geom.Vec2{at(8, 3), at(20, 3), at(20, 6)}, render.Ink{Width: 3 * (scale - 1) / 2})
		pen.Text("to be", at(4, 6), render.TextStyle{Size: 6 * scale, Wrap: 12 * scale, Crisp: true})
		s.frame()
		return s.picture().Pix
	}
	pen := render.ScreenPen(s.World)
	got := draw(pen.Over(camera), geom.Vec2{}, 1) // already in the first picture
	if !bytes.Equal(got, draw(pen, geom.V(5, 20), 3)) {
		t.Error("it differs from the same drawing in the screen's pixels")
	}
	s.frame()
	blank := s.picture().Pix
	if bytes.Equal(got, blank) || !bytes.Equal(draw(pen.Over(s.Spawn()), geom.Vec2{}, 1), blank) {
		t.Error("it must draw over a camera, and over nothing else")
	}
	s.wantReports()
}
