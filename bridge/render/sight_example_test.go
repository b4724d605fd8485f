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
	"github.com/tandem2d/tandem/visibility"
)

// A guard notices a thief, with no renderer and no picture.
func ExampleSight() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		log.Fatal(err)
	}
	tick := func() {
		if err := frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
			log.Fatal(err)
		}
	}

	guard := w.Spawn(render.Viewer{Shape: geom.Box(8, 3), Offset: geom.V(4, 0)}) // 8 m ahead
	thief := w.Spawn(transform.At(6, 0), render.Sprite{Shape: geom.Circle(0.5)})

	sight := render.SightOf(w) // or of a system's set-up
	view := sight.Track(guard)
	tick()
	fmt.Println(sight.Sees(guard, thief)) // true
	fmt.Println(view.Changes())           // [entity 2] []

	ecs.Write[transform.Transform](w).Edit(thief).Position.X = -2
	tick()
	fmt.Println(view.Changes())                                             // [] [entity 2]
	fmt.Println(sight.InVolume(nil, visibility.Circle(geom.V(0, 0), 3), 0)) // [entity 2]
	// Output:
	// true
	// [entity 2] []
	// [] [entity 2]
	// [entity 2]
}
