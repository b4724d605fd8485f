package ebiten

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/ecs/input"
)

type keyPair struct {
	theirs ebiten.Key
	ours   input.Key
}

// keys pairs the keys of the keyboard by their names, which both libraries take from a US layout.
var keys = func() (pairs []keyPair) {
	respell := strings.NewReplacer(
		"Grave", "Backquote", "LeftShift", "ShiftLeft", "RightShift", "ShiftRight", "LeftControl", "ControlLeft", "RightControl", "ControlRight",
		"LeftAlt", "AltLeft", "RightAlt", "AltRight", "LeftSuper", "MetaLeft", "RightSuper", "MetaRight",
	)
	for ours := input.KeyA; ours <= input.KeyNumpadEnter; ours++ {
		var theirs ebiten.Key
		if theirs.UnmarshalText([]byte(respell.Replace(ours.String()))) == nil {
			pairs = append(pairs, keyPair{theirs, ours})
		}
	}
	return pairs
}()
