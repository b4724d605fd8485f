package devtools

import (
	"math"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type keySet [math.MaxUint8 + 1]bool

// claim is the part of the input that someone takes.
type claim struct {
	keys              keySet
	pointer, keyboard bool
}

// gate is the input less what is claimed. Whoever reads it sees a release for every press.
// Only the keyboard and the mouse can be claimed; all else passes as it is.
type gate struct {
	state input.State
	// withheld has the keys that were claimed while down, until they come up.
	withheld keySet
}

// pass takes in a frame's input. A button that went down behind the gate stays there until
// it is released, wherever the pointer goes.
func (g *gate) pass(in *input.State, taken claim) {
	desktop := g.state
	g.state = *in
	if g.filter(&desktop, in, taken) {
		input.CopyDesktop(plumbing.Key{}, &g.state, &desktop)
	}
}

// filter feeds out the keys and pointer that are not claimed, and reports whether any are.
func (g *gate) filter(out, in *input.State, taken claim) bool {
	dragging := out.Down(input.MouseLeft) || out.Down(input.MouseRight) || out.Down(input.MouseMiddle)
	pointer, text := taken.pointer && !dragging, taken.keyboard
	if !pointer { // how far it went while it was claimed is not motion
		out.MoveCursor(in.Cursor().Sub(in.Motion()))
	}
	out.ClearEvents()
	whole := !pointer && !text
	for n := range math.MaxUint8 {
		key, all := input.Key(n+1), taken.keyboard
		if key.OnPad() {
			continue
		}
		if key <= input.MouseForward {
			all = pointer
		}
		withheld := (in.Down(key) || in.Released(key)) && (all || taken.keys[key] || g.withheld[key] && !in.Pressed(key))
		g.withheld[key], whole = withheld && in.Down(key), whole && !withheld
		text = text || taken.keys[key] && in.Repeated(key) // the character that the key types
		passKey(out, in, key, withheld)
	}
	if !pointer {
		out.MoveCursor(in.Cursor())
		out.AddScroll(in.Scroll())
	}
	if !text {
		out.Type(in.Text()...)
	}
	return !whole
}

func passKey(out, in *input.State, key input.Key, withheld bool) {
	if withheld || in.Released(key) {
		out.Release(key)
	}
	if !withheld && in.Repeated(key) {
		out.Press(key)
	}
	if !in.Down(key) {
		out.Release(key)
	}
}
