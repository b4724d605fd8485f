//go:build cgo

package window

import (
	"testing"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/tandem2d/tandem/ecs/input"
)

func TestAReadingIsLaidOutAsGLFWs(t *testing.T) {
	for button, want := range map[glfw.GamepadButton]input.Key{
		glfw.ButtonA: input.PadSouth, glfw.ButtonB: input.PadEast, glfw.ButtonX: input.PadWest, glfw.ButtonY: input.PadNorth,
		glfw.ButtonLeftBumper: input.PadLeftBumper, glfw.ButtonRightBumper: input.PadRightBumper,
		glfw.ButtonBack: input.PadBack, glfw.ButtonStart: input.PadStart, glfw.ButtonGuide: input.PadGuide,
		glfw.ButtonLeftThumb: input.PadLeftStickClick, glfw.ButtonRightThumb: input.PadRightStickClick,
		glfw.ButtonDpadUp: input.PadUp, glfw.ButtonDpadRight: input.PadRight, glfw.ButtonDpadDown: input.PadDown, glfw.ButtonDpadLeft: input.PadLeft,
	} {
		if padButtons[button] != want {
			t.Errorf("button %d is %v, want %v", button, padButtons[button], want)
		}
	}
	type inC struct {
		buttons [glfw.ButtonLast + 1]uint8
		axes    [glfw.AxisLast + 1]float32
	}
	if unsafe.Sizeof(inC{}) != unsafe.Sizeof(padReading{}) || maxJoysticks != glfw.JoystickLast+1 {
		t.Fatal("GLFW has other numbers of buttons, axes or joysticks")
	}
	c := inC{axes: [...]float32{glfw.AxisLeftX: 1, glfw.AxisLeftY: 2, glfw.AxisRightX: 3, glfw.AxisRightY: 4, glfw.AxisLeftTrigger: 5, glfw.AxisRightTrigger: 6}}
	if got := *(*padReading)(unsafe.Pointer(&c)); got != (padReading{leftX: 1, leftY: 2, rightX: 3, rightY: 4, leftTrigger: 5, rightTrigger: 6}) {
		t.Errorf("the axes read as %+v", got)
	}
}
