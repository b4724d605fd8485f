package devtools

import (
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestASpriteWithParallaxIsTintedAndDraggedWhereItIsDrawn(t *testing.T) {
	b := newBench(t)
	if err := b.frame.SetRender(soft.New()); err != nil {
		t.Fatal(err)
	}
	hill := b.world.Spawn(transform.At(-8, 4), render.Sprite{}, render.Parallax{Factor: geom.V(0.5, 1), Origin: geom.V(-16, 0)})
	b.press(input.Key2)
	picture, err := b.frame.Render().Picture()
	if err != nil {
		t.Fatal(err)
	}
	if got := picture.RGBAAt(450, 100); got == (color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}) || got.B < 0xf0 {
		t.Errorf("it is shown as %v, want its viewer's blue", got)
	}
	b.drag(input.MouseLeft, geom.V(0, 4), geom.V(1, 5))
	wantNear(t, "the dragged sprite", transform.Resolve(b.world, hill).Origin, geom.V(-7, 5), 1e-9)
}
