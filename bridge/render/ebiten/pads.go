package ebiten

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// padButtons leaves out the triggers, which are analog.
var padButtons = [...]input.Key{
	ebiten.StandardGamepadButtonRightBottom:   input.PadSouth,
	ebiten.StandardGamepadButtonRightRight:    input.PadEast,
	ebiten.StandardGamepadButtonRightLeft:     input.PadWest,
	ebiten.StandardGamepadButtonRightTop:      input.PadNorth,
	ebiten.StandardGamepadButtonFrontTopLeft:  input.PadLeftBumper,
	ebiten.StandardGamepadButtonFrontTopRight: input.PadRightBumper,
	ebiten.StandardGamepadButtonCenterLeft:    input.PadBack,
	ebiten.StandardGamepadButtonCenterRight:   input.PadStart,
	ebiten.StandardGamepadButtonCenterCenter:  input.PadGuide,
	ebiten.StandardGamepadButtonLeftStick:     input.PadLeftStickClick,
	ebiten.StandardGamepadButtonRightStick:    input.PadRightStickClick,
	ebiten.StandardGamepadButtonLeftTop:       input.PadUp,
	ebiten.StandardGamepadButtonLeftBottom:    input.PadDown,
	ebiten.StandardGamepadButtonLeftLeft:      input.PadLeft,
	ebiten.StandardGamepadButtonLeftRight:     input.PadRight,
}

// pads gives each gamepad with a known layout the first free slot, and feeds it to a State.
type pads struct {
	ids     [input.MaxPads]ebiten.GamepadID // of the slots that the state has connected
	present []ebiten.GamepadID
}

func (p *pads) gather(state *input.State) {
	p.present = slices.DeleteFunc(ebiten.AppendGamepadIDs(p.present[:0]), func(id ebiten.GamepadID) bool { return !ebiten.IsStandardGamepadLayoutAvailable(id) })
	for slot := range p.ids {
		pad := state.Pad(slot)
		if at := slices.Index(p.present, p.ids[slot]); pad.Connected() && at >= 0 {
			p.present = slices.Delete(p.present, at, at+1)
		} else if pad.Connected() {
			pad.Unplug()
		}
	}
	for slot := range p.ids {
		pad := state.Pad(slot)
		if !pad.Connected() && len(p.present) > 0 {
			p.ids[slot] = p.present[0]
			p.present = slices.Delete(p.present, 0, 1)
			pad.Plug()
		}
		if pad.Connected() {
			feedPad(pad, p.ids[slot])
		}
	}
}

func feedPad(pad input.Pad, id ebiten.GamepadID) {
	for button, key := range padButtons {
		if ebiten.IsStandardGamepadButtonPressed(id, ebiten.StandardGamepadButton(button)) {
			pad.Press(key)
		} else {
			pad.Release(key)
		}
	}
	stick := func(x, y ebiten.StandardGamepadAxis) geom.Vec2 {
		return geom.V(ebiten.StandardGamepadAxisValue(id, x), -ebiten.StandardGamepadAxisValue(id, y))
	}
	pad.MoveSticks(stick(ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical),
		stick(ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical))
	pad.PullTriggers(ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomLeft),
		ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomRight))
}
