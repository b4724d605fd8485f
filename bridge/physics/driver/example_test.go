package driver_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// This is the bridge's side of the contract: one batch in, one step, the moved bodies out.
func Example() {
	var backend driver.Backend = box2d.New()
	ball := driver.CircleGeometry(geom.Vec2{}, 0.5)
	batch := driver.Batch{
		CreateBodies: []driver.Body{{ID: 1, Type: driver.DynamicBody, Mass: ball.Mass(1), Velocity: driver.Velocity{Linear: geom.V(3, 0)}}},
		CreateShapes: []driver.Shape{{ID: 1, Body: 1, Geometry: ball}},
	}

	var results driver.Results
	if err := backend.Apply(&batch, &results); err != nil {
		log.Fatal(err)
	}
	if err := backend.Step(0.1, &results); err != nil {
		log.Fatal(err)
	}
	for _, body := range results.Bodies {
		fmt.Printf("body %d is at x = %.1f\n", body.ID, body.Pose.Position.X)
	}
	// Output: body 1 is at x = 0.3
}
