package soft_test

import (
	"fmt"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/sync"
)

// Draw a world with no window, display or cgo.
func Example() {
	w := ecs.NewWorld()
	w.Spawn(render.Fill(geom.Circle(1), render.Hex(0xff8000)))

	frame, err := sync.New(w, sync.Config{Render: soft.New()})
	if err == nil {
		err = frame.Tick(0, nil, image.Pt(64, 48))
	}
	if err != nil {
		log.Fatal(err)
	}
	picture, err := frame.Render().Picture() // ready for png.Encode
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Bounds().Size(), picture.At(32, 24))
	// Output: (64,48) {255 128 0 255}
}
