package box2d_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A game leaves these calls to the physics bridge. They drop a ball on a floor.
func Example() {
	floor, ball := driver.SegmentGeometry(geom.V(-5, 0), geom.V(5, 0)), driver.CircleGeometry(geom.Vec2{}, 0.5)
	solid := driver.Filter{Layers: 1, Mask: 1}
	batch := driver.Batch{
		SetWorld: true,
		World:    driver.World{Gravity: geom.V(0, -10)},
		CreateBodies: []driver.Body{
			{ID: 1, Type: driver.StaticBody},
			{ID: 2, Type: driver.DynamicBody, Pose: geom.Pose{Position: geom.V(0, 5.5)}, Mass: ball.Mass(1), GravityScale: 1},
		},
		CreateShapes: []driver.Shape{
			{ID: 1, Body: 1, Geometry: floor, Filter: solid},
			{ID: 2, Body: 2, Geometry: ball, Filter: solid},
		},
	}

	backend := box2d.New()
	var results driver.Results
	err := backend.Apply(&batch, &results)
	for err == nil && len(results.Began) == 0 {
		err = backend.Step(1.0/60, &results)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("landed at %.0f m/s\n", results.Began[0].Speed)
	// Output: landed at 10 m/s
}
