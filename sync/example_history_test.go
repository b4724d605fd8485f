package sync_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func ExampleFrame_Restore() {
	w := ecs.NewWorld()
	w.Spawn(physics.Solid(geom.Box(20, 1)))
	ball := w.Spawn(transform.At(0, 1.2), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}

	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), History: 8})
	check(err)
	run := func(frames int) uint64 {
		for range frames {
			check(frame.Simulate(time.Second/60, nil))
		}
		return frame.Hash()
	}
	want := run(20)
	w.Destroy(ball)          // a wrong guess
	check(frame.Restore(12)) // the ball is back, as it was after 12 frames
	got := run(8)

	fmt.Println(got == want, w.Alive(ball))
	// Output: true true
}
