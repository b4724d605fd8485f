package sync_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func ExampleFrame_SetPhysics() {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := frame.SetPhysics(box2d.New()); err != nil {
		log.Print(err) // the game runs on, with the backend that it had
	}
	fmt.Println(frame.Physics().Backend().Info().Name)
	// Output: box2d
}
