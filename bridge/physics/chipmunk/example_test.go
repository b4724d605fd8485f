package chipmunk_test

import (
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// A game that takes Chipmunk where its build has it.
func ExampleNew() {
	engine, err := chipmunk.New()
	if err != nil {
		engine = box2d.New()
	}
	frame, err := sync.New(ecs.NewWorld(), sync.Config{Physics: engine})
	if err != nil {
		log.Fatal(err)
	}
	if err := frame.Close(); err != nil {
		log.Fatal(err)
	}
}
