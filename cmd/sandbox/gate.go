package main

import (
	"math"

	"github.com/tandem2d/tandem/ecs/input"
)

// gate is the input less what the panels take. The scene and the key bindings see only this.
type gate struct{ input.State }

// pass takes in a frame's input. A button that went down on the scene stays the
// scene's until it is released, wherever the pointer goes.
func (g *gate) pass(in *input.State, pointerTaken, keyboardTaken bool) {
	g.ClearEvents()
	pointerTaken = pointerTaken && !g.dragging()
	for n := range math.MaxUint8 {
		key, taken := input.Key(n+1), keyboardTaken
		if key <= input.MouseForward {
			taken = pointerTaken
		}
		if taken || in.Released(key) {
			g.Release(key)
		}
		if !taken && (in.Pressed(key) || in.Repeated(key) && g.Down(key)) {
			g.Press(key)
		}
		if !in.Down(key) {
			g.Release(key)
		}
	}
	if !pointerTaken {
		g.MoveCursor(in.Cursor())
		g.AddScroll(in.Scroll())
	}
	if !keyboardTaken {
		g.Type(in.Text()...)
	}
}

func (g *gate) dragging() bool {
	return g.Down(input.MouseLeft) || g.Down(input.MouseRight) || g.Down(input.MouseMiddle)
}
