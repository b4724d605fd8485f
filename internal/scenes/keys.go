package scenes

import (
	"github.com/tandem2d/tandem/ecs/input"
)

// hand is the keys that one hand plays with.
type hand struct{ left, right, jump, down input.Key }

func leftHand() hand  { return hand{input.KeyA, input.KeyD, input.KeyW, input.KeyS} }
func rightHand() hand { return hand{input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown} }

// bothHands is for a single player, who jumps with Space too.
func bothHands() []hand {
	thumb := leftHand()
	thumb.jump = input.KeySpace
	return []hand{leftHand(), rightHand(), thumb}
}

// intent is what a player asks for in one step.
type intent struct {
	run float64 // from -1 to 1
	// jump is the press, and rise the holding that makes the jump a high one.
	jump, rise, drop bool
}

func intentOf(keys *input.State, hands ...hand) (want intent) {
	for _, h := range hands {
		want.run = min(max(want.run+keys.Axis(h.left, h.right), -1), 1)
		want.jump = want.jump || keys.Pressed(h.jump)
		want.rise = want.rise || keys.Down(h.jump)
		want.drop = want.drop || keys.Down(h.down)
	}
	return want
}
