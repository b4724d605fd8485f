package window

import (
	"slices"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// maxJoysticks is how many devices GLFW numbers. Not all are pads.
const maxJoysticks = 16

// padButtons is in the order of [padReading.buttons].
var padButtons = [...]input.Key{
	input.PadSouth, input.PadEast, input.PadWest, input.PadNorth, input.PadLeftBumper, input.PadRightBumper,
	input.PadBack, input.PadStart, input.PadGuide, input.PadLeftStickClick, input.PadRightStickClick,
	input.PadUp, input.PadRight, input.PadDown, input.PadLeft,
}

// padReading is laid out as a GLFWgamepadstate. Every axis runs from -1 to 1, and +y is down.
type padReading struct {
	buttons                      [len(padButtons)]uint8
	leftX, leftY, rightX, rightY float32
	leftTrigger, rightTrigger    float32
}

// SetDeadZone is [input.State.SetDeadZone] for the pads that the window reads.
func (w *Window) SetDeadZone(radius float64) error { return w.input.SetDeadZone(radius) }

// padSource is the platform's side of the pads.
type padSource interface {
	// readPad reports false unless the joystick is there and has a mapping.
	readPad(joystick int, into *padReading) bool
	// padModel is the same for the same kind of pad.
	padModel(joystick int) string
}

// pads gives the system's joysticks their slots, and feeds them to a State.
type pads struct {
	slots   [input.MaxPads]padSlot
	reading padReading // a local would escape to the heap
}

type padSlot struct {
	taken    bool
	joystick int
	model    string // outlasts the pad, so that a player gets their slot back
}

func (p *pads) poll(source padSource, in *input.State) {
	for joystick := range maxJoysticks {
		slot := slices.IndexFunc(p.slots[:], func(s padSlot) bool { return s.taken && s.joystick == joystick })
		present := source.readPad(joystick, &p.reading)
		if present && slot < 0 {
			slot = p.take(source, joystick)
		}
		switch {
		case slot < 0:
		case present:
			p.reading.feed(in.Pad(slot))
		default:
			p.slots[slot].taken = false
			in.Pad(slot).Unplug()
		}
	}
}

// take returns the free slot that such a pad had last, or else the first free one, or else -1.
func (p *pads) take(source padSource, joystick int) int {
	slot := slices.IndexFunc(p.slots[:], func(s padSlot) bool { return !s.taken })
	if slot < 0 {
		return -1
	}
	model := source.padModel(joystick)
	slot = max(slot, slices.IndexFunc(p.slots[:], func(s padSlot) bool { return !s.taken && s.model == model }))
	p.slots[slot] = padSlot{taken: true, joystick: joystick, model: model}
	return slot
}

func (p *pads) connected() bool {
	return slices.ContainsFunc(p.slots[:], func(s padSlot) bool { return s.taken })
}

func (r *padReading) feed(pad input.Pad) {
	for i, key := range padButtons {
		if r.buttons[i] != 0 {
			pad.Press(key)
		} else {
			pad.Release(key)
		}
	}
	pad.MoveSticks(geom.V(float64(r.leftX), -float64(r.leftY)), geom.V(float64(r.rightX), -float64(r.rightY)))
	pad.PullTriggers(pull(r.leftTrigger), pull(r.rightTrigger))
}

func pull(axis float32) float64 {
	if axis == 0 { // a trigger that the pad lacks, or that has not reported yet, is not half pulled
		return 0
	}
	return (float64(axis) + 1) / 2
}
