package docs_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func Example_choosingBackends() {
	w := ecs.NewWorld()
	engine, err := chipmunk.New()
	if err != nil { // this build leaves Chipmunk out
		engine = box2d.New()
	}
	frame, err := sync.New(w, sync.Config{Physics: engine, Render: soft.New()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(frame.Close())
	// Output: <nil>
}
