package geom_test

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/ecs/geom"
)

func ExamplePose_Apply() {
	ship := geom.Pose{Position: geom.V(10, 0), Rotation: math.Pi / 2}
	nose := ship.Apply(geom.V(2, 0))
	fmt.Printf("%.1f\n", nose)
	// Output: {10.0 2.0}
}

func ExampleRect_Transform() {
	plank := geom.Box(1, 6)
	lying := geom.Pose{Position: geom.V(12, 0), Rotation: math.Pi / 2}
	fmt.Printf("%.1f\n", plank.Bounds().Transform(lying.Affine()))
	// Output: {{9.0 -0.5} {15.0 0.5}}
}

func ExampleShape() {
	ramp := geom.Polygon(geom.V(0, 0), geom.V(4, 0), geom.V(4, 1))
	uses := map[geom.Shape]int{ramp: 1}

	// A shape made from the same numbers is the same shape.
	uses[geom.Polygon(geom.V(0, 0), geom.V(4, 0), geom.V(4, 1))]++
	fmt.Println(ramp, "is used", uses[ramp], "times")
	// Output: polygon of 3 points is used 2 times
}
