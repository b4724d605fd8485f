package box2d_test

import (
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
)

func ExampleCheckBuild() {
	if err := box2d.CheckBuild(); err != nil {
		log.Fatal(err) // or play alone
	}
}
