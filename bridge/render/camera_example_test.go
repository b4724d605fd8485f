package render_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// ticker returns a function that runs a frame of a world in a window of 1,000 by 600 pixels.
func ticker(w *ecs.World) func() {
	frame, err := sync.New(w, sync.Config{})
	return func() {
		if err == nil {
			err = frame.Tick(time.Second/60, nil, image.Pt(1000, 600))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func ExampleFollow() {
	w := ecs.NewWorld()
	hero, tick := w.Spawn(transform.At(40, 2)), ticker(w)

	camera := w.Spawn(render.Camera{Height: 12}, render.Follow{
		Target: hero, Offset: geom.V(0, 1), DeadZone: geom.V(2, 3), Smoothing: 0.15,
		Bounds: geom.Rect{Max: geom.V(200, 30)},
	})
	places := ecs.Write[transform.Transform](w)
	tick()
	fmt.Println(places.MustGet(camera).Position)

	places.Edit(hero).Position = geom.V(150, 20)
	ecs.Write[render.Follow](w).Edit(camera).Snap()
	tick()
	fmt.Println(places.MustGet(camera).Position)
	// Output:
	// {40 6}
	// {150 21}
}

func ExamplePixelPerfect() {
	w := ecs.NewWorld()
	camera := w.Spawn(render.PixelPerfect{Width: 320, Height: 180, PixelsPerMeter: 16})
	ticker(w)()

	hud := render.ScreenPen(w).Over(camera)
	hud.Text("3 lives", geom.V(4, 4), render.TextStyle{Size: 8})

	cursor := geom.V(50, 90)
	if view, ok := render.ViewsOf(w).Of(camera); ok {
		onHUD := cursor.Sub(view.ScreenRect().Min).Mul(1 / view.Scale())
		fmt.Println(onHUD)
	}
	// Output: {10 20}
}
