package window

import (
	"cmp"
	"math"
	"syscall/js"
)

// standardButtons gives each of [padButtons] its place in the browser's standard layout.
var standardButtons = [len(padButtons)]int{0, 1, 2, 3, 4, 5, 8, 9, 16, 10, 11, 12, 15, 13, 14}

const standardLeftTrigger, standardRightTrigger = 6, 7

// canvasPads is the pads that the browser knows the layout of.
type canvasPads struct {
	navigator js.Value // undefined if the page may not read pads
	list      js.Value
	count     int
}

func openPads() (p canvasPads) {
	defer func() { _ = recover() }() // an insecure page lacks the call, and in some frames it throws
	global.Get("navigator").Call("getGamepads")
	return canvasPads{navigator: global.Get("navigator")}
}

func (p *canvasPads) readPads() {
	if p.navigator.Truthy() {
		p.list = p.navigator.Call("getGamepads")
		p.count = p.list.Length()
	}
}

func (p *canvasPads) readPad(joystick int, into *padReading) bool {
	if joystick >= p.count {
		return false
	}
	pad := p.list.Index(joystick)
	if !pad.Truthy() || pad.Get("mapping").String() != "standard" {
		return false
	}
	buttons, axes := pad.Get("buttons"), pad.Get("axes")
	*into = padReading{}
	for i, at := range standardButtons {
		if at < buttons.Length() && buttons.Index(at).Get("pressed").Bool() {
			into.buttons[i] = 1
		}
	}
	for i, axis := range [...]*float32{&into.leftX, &into.leftY, &into.rightX, &into.rightY} {
		if i < axes.Length() {
			*axis = float32(axes.Index(i).Float())
		}
	}
	if buttons.Length() > standardRightTrigger {
		into.leftTrigger, into.rightTrigger = triggerAxis(buttons.Index(standardLeftTrigger)), triggerAxis(buttons.Index(standardRightTrigger))
	}
	return true
}

// triggerAxis is never 0, which stands for no trigger.
func triggerAxis(button js.Value) float32 {
	return cmp.Or(float32(2*button.Get("value").Float()-1), math.SmallestNonzeroFloat32)
}

func (p *canvasPads) padModel(joystick int) string { return p.list.Index(joystick).Get("id").String() }

// addPadMappings has nothing to do: only the browser can map a pad.
func (*canvasPads) addPadMappings(string) {}
