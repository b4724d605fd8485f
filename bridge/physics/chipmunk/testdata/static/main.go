// Static steps an empty world, for the test that links it statically.
package main

import (
	"log"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func main() {
	backend, err := chipmunk.New()
	if err == nil {
		err = backend.Step(1.0/60, &driver.Results{})
	}
	if err != nil {
		log.Fatal(err)
	}
}
