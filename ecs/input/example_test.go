package input_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync"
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

func ExampleActions() {
	w := ecs.NewWorld()
	*ecs.WriteResource[input.Bindings](w) = input.Bindings{
		"left":  {input.KeyA, input.PadLeft, input.PadLeftStickLeft},
		"right": {input.KeyD, input.PadRight, input.PadLeftStickRight},
		"jump":  {input.KeySpace, input.PadSouth},
	}
	actions := sync.ActionsOf(w)

	in := ecs.WriteResource[input.State](w) // a frame fills this in
	in.Pad(1).MoveSticks(geom.V(0.6, 0), geom.Vec2{})
	in.Press(input.KeySpace)

	run, jump := actions.Axis("left", "right"), actions.Pressed("jump")
	fmt.Println(run, jump)

	first, second := actions.Only(input.Keyboard, 0), actions.Only(1)
	fmt.Println(first.Down("jump"), second.Down("jump"))
	// Output:
	// 0.5 true
	// true false
}

func ExampleState_Pad() {
	var in input.State
	in.Pad(2).Press(input.PadStart)

	for slot := range input.MaxPads {
		if pad := in.Pad(slot); pad.Pressed(input.PadStart) {
			fmt.Println("pad", slot, "joins")
		} else if pad.Unplugged() {
			fmt.Println("pad", slot, "leaves")
		}
	}
	// Output: pad 2 joins
}

func ExampleState_Touches() {
	var in input.State
	in.MoveTouch(0, geom.V(120, 80))
	in.EndTouch(0)

	for _, touch := range in.Touches() {
		if touch.Ended && !touch.Canceled {
			fmt.Println("lifted at", touch.Position.X, touch.Position.Y)
		}
	}
	// Output: lifted at 120 80
}

func ExampleBindings() {
	dir, err := os.MkdirTemp("", "game")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "controls.json")

	bindings := input.Bindings{"jump": {input.KeySpace, input.PadSouth}}
	if err := bindings.LoadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Print(err) // and play on with the defaults
	}

	var in input.State
	in.Press(input.PadRightTrigger)

	if key := in.PressedKey(); key != 0 {
		sameDevice := func(old input.Key) bool { return old.OnPad() == key.OnPad() }
		bindings["jump"] = append(slices.DeleteFunc(bindings["jump"], sameDevice), key)
		err = bindings.SaveFile(path)
	}
	fmt.Println(bindings, err)
	// Output: map[jump:[Space PadRightTrigger]] <nil>
}
