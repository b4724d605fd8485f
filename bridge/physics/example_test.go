package physics_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(20, 1)))
	ball := w.Spawn(transform.At(0, 5), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))

	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	for i := 0; err == nil && i < 180; i++ {
		err = frame.Tick(time.Second/60, nil, image.Point{})
	}
	if err != nil {
		log.Fatal(err)
	}

	height := ecs.Read[transform.Transform](w).MustGet(ball).Position.Y
	fmt.Printf("height %.1f, asleep %v\n", height, ecs.Read[physics.Body](w).MustGet(ball).Asleep)
	// Output: height 0.5, asleep true
}
