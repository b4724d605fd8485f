package input_test

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/input"
)

func ExampleState() {
	var in input.State
	in.Press(input.KeyD)
	in.Press(input.KeySpace)

	for range 2 {
		fmt.Println("run:", in.Axis(input.KeyA, input.KeyD), "jump:", in.Pressed(input.KeySpace))
		in.ClearEvents()
	}
	// Output:
	// run: 1 jump: true
	// run: 1 jump: false
}
