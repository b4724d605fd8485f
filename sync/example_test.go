package sync_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func Example() {
	w, ball := ecs.NewWorld(), geom.Circle(0.5)
	w.Spawn(transform.At(0, 5), physics.Dynamic(), physics.Solid(ball), render.Fill(ball, render.Hex(0xf29e4c)))

	recorder := profile.NewRecorder()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New(), Profile: recorder})
	for i := 0; err == nil && i < 10; i++ {
		err = frame.Tick(time.Second/60, nil, image.Pt(320, 180))
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recorder.Last("physics.push").Sent, recorder.Last("render.push").Sent) // 0 1: no echo, one moved sprite
	// Output: 0 1
}
