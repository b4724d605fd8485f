package input

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Keyboard stands for the keyboard and the mouse in [Actions.Only].
const Keyboard = -1

// Actions reads a [State] by the names in some [Bindings]. It follows both as they change and
// remembers nothing, so it can be kept, and in the fixed phase each press shows in one step.
//
// Asking for an action that the bindings lack panics.
type Actions struct {
	bindings *Bindings
	state    *State
	from     devices
}

// NewActions joins bindings to a state. For a world's own, a script calls Actions and a system sync.ActionsOf.
func NewActions(b *Bindings, in *State) Actions { return Actions{b, in, allDevices} }

// Only returns the actions of one player's devices: slots of pads, and [Keyboard].
func (a Actions) Only(slots ...int) Actions {
	a.from = 0
	for _, slot := range slots {
		if a.from |= padDevice(slot); slot == Keyboard {
			a.from |= desktopDevice
		}
	}
	return a
}

// Down reports whether any of the action's keys is down.
func (a Actions) Down(action string) bool { return a.read(action).down }

// Pressed reports whether one of the action's keys went down, unless another was held all the while.
// So changing from one key to another within a frame or step is a release and a press.
func (a Actions) Pressed(action string) bool {
	g := a.read(action)
	return g.pressed && !g.held
}

// Released reports whether one of the action's keys went up, unless another was held all the while.
func (a Actions) Released(action string) bool {
	g := a.read(action)
	return g.released && !g.held
}

// Value returns the greatest [State.Value] among the action's keys.
func (a Actions) Value(action string) float64 { return a.read(action).value }

// Axis returns the value of positive less that of negative, from -1 to 1.
func (a Actions) Axis(negative, positive string) float64 {
	return a.Value(positive) - a.Value(negative)
}

// Vector returns two axes as a direction no longer than 1, so that two keys are no faster than one.
func (a Actions) Vector(left, right, down, up string) geom.Vec2 {
	v := geom.V(a.Axis(left, right), a.Axis(down, up))
	return v.Mul(1 / max(v.Len(), 1))
}

func (a Actions) read(action string) signal {
	keys, known := (*a.bindings)[action]
	if !known {
		panic(fmt.Sprintf("input: %v; correct the name, or add it to the input.Bindings", a.bindings.unknown(action)))
	}
	return a.state.read(a.from, keys...)
}
