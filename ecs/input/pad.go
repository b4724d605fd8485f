package input

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
)

// MaxPads is the number of slots for gamepads.
const MaxPads = 8

const (
	defaultDeadZone = 0.2
	triggerDeadZone = 0.05
)

// Pad is the slot of one gamepad in a [State]. A pad keeps its slot while it is plugged in.
// An empty slot, or one that does not exist, reads as a pad at rest.
type Pad struct {
	state *State
	slot  int
}

// Pad returns a slot, counted from 0.
func (s *State) Pad(slot int) Pad { return Pad{s, slot} }

// SetDeadZone sets how far a stick must move from the center to count, as a fraction of
// its travel. The default is 0.2. It applies to what is fed from now on, so it is for a
// host: a game calls its window's SetDeadZone.
func (s *State) SetDeadZone(radius float64) error {
	if !(radius >= 0 && radius < 1) {
		return fmt.Errorf("the dead zone is %v; it must be at least 0 and less than 1", radius)
	}
	s.deadZoneOffset = radius - defaultDeadZone
	return nil
}

// Connected reports whether the slot has a pad now.
func (p Pad) Connected() bool { return p.data().down&plugBit != 0 }

// Plugged reports whether a pad arrived, which those present at the start do too.
func (p Pad) Plugged() bool { return p.data().pressed&plugBit != 0 }

// Unplugged reports whether a pad went away.
func (p Pad) Unplugged() bool { return p.data().released&plugBit != 0 }

// Down is [State.Down] for this pad alone.
func (p Pad) Down(k Key) bool { return p.read(k).down }

// Pressed is [State.Pressed] for this pad alone.
func (p Pad) Pressed(k Key) bool { return p.read(k).pressed }

// Released is [State.Released] for this pad alone.
func (p Pad) Released(k Key) bool { return p.read(k).released }

// Value is [State.Value] for this pad alone.
func (p Pad) Value(k Key) float64 { return p.read(k).value }

// PressedKey is [State.PressedKey] for this pad alone.
func (p Pad) PressedKey() Key { return firstKey(p.Pressed) }

// LeftStick returns where the stick points, with +y up as in the world. Its length grows
// from 0 at the edge of the dead zone to 1 at the rim.
func (p Pad) LeftStick() geom.Vec2 { return p.data().stick(leftX, leftY) }

// RightStick is like [Pad.LeftStick].
func (p Pad) RightStick() geom.Vec2 { return p.data().stick(rightX, rightY) }

// Plug records that a pad is in the slot. Pressing or moving a control implies it.
func (p Pad) Plug() { p.data().set(plugBit, true) }

// Unplug records that the slot is empty, which releases all that was held.
func (p Pad) Unplug() {
	d := p.data()
	d.releaseAll()
	d.set(plugBit, false)
}

// Press records that k is down, and pushes a stick or trigger all the way. A host may call
// it in every frame. A key that is not on a pad is ignored.
func (p Pad) Press(k Key) {
	if k.OnPad() && p.accept() {
		p.data().push(k, 1)
	}
}

// Release records that k is at rest.
func (p Pad) Release(k Key) {
	if p.Value(k) > 0 {
		p.data().push(k, 0)
	}
}

// MoveSticks takes the sticks as the device reports them, each way from -1 to 1
// with +y up, and applies the dead zone.
func (p Pad) MoveSticks(left, right geom.Vec2) {
	if p.accept() {
		d, zone := p.data(), defaultDeadZone+p.state.deadZoneOffset
		left, right = rescaleStick(left, zone), rescaleStick(right, zone)
		d.setAxis(leftX, left.X)
		d.setAxis(leftY, left.Y)
		d.setAxis(rightX, right.X)
		d.setAxis(rightY, right.Y)
	}
}

// PullTriggers takes the triggers as the device reports them, from 0 to 1.
func (p Pad) PullTriggers(left, right float64) {
	if p.accept() {
		p.data().setAxis(leftTrigger, rescale(left, triggerDeadZone))
		p.data().setAxis(rightTrigger, rescale(right, triggerDeadZone))
	}
}

// accept plugs the pad in, and reports whether its controls count. Systems send
// the keyboard to one window, but pads to all.
func (p Pad) accept() bool {
	p.Plug()
	return p.state.Focused()
}

func (p Pad) read(k Key) signal { return p.state.read(padDevice(p.slot), k) }

func (p Pad) data() *padState {
	if padDevice(p.slot) == 0 {
		return &padState{} // inlined, so on the caller's stack
	}
	return &p.state.pads[p.slot]
}

// rescale maps the travel from deadZone to 1 onto 0 to 1. NaN gives 0.
func rescale(travel, deadZone float64) float64 {
	if travel > deadZone {
		return min((travel-deadZone)/(1-deadZone), 1)
	}
	return 0
}

// rescaleStick keeps the direction, which a dead zone for each axis would snap to the axes.
func rescaleStick(raw geom.Vec2, deadZone float64) geom.Vec2 {
	if !raw.Finite() {
		return geom.Vec2{}
	}
	return raw.Unit().Mul(rescale(raw.Len(), deadZone))
}
