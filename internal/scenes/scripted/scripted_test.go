package scripted

import (
	"image"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestThePlayerCollectsJumpsAndComesBackFromTheLake(t *testing.T) {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err == nil {
		err = Load(w)
	}
	if err != nil {
		t.Fatal(err)
	}
	locals, player := ecs.Write[transform.Transform](w), w.Find("player")
	hold := func(key input.Key, frames int) geom.Vec2 {
		var keys input.State
		keys.Press(key)
		for range frames {
			if err := frame.Tick(time.Second/60, &keys, image.Pt(320, 180)); err != nil {
				t.Fatal(err)
			}
			keys.ClearEvents()
		}
		return locals.MustGet(player).Position
	}

	before := w.Len()
	if at := hold(input.KeyLeft, 40); at.X > -12 || w.Len() != before-2 {
		t.Errorf("the player ran to %v, and %d entities went; a gem is 2", at, before-w.Len())
	}
	if at := hold(input.KeySpace, 25); at.Y < 3 {
		t.Errorf("the player jumped to %v", at)
	}
	locals.Edit(player).Position = geom.V(0, -5)
	if at := hold(input.KeyDown, 90); at.X != -8 || at.Y < 0 {
		t.Errorf("the player came back at %v", at)
	}
}
