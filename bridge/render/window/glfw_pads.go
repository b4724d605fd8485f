//go:build cgo

package window

// typedef struct GLFWgamepadstate { unsigned char buttons[15]; float axes[6]; } GLFWgamepadstate;
// int glfwGetGamepadState(int joystick, GLFWgamepadstate* state);
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// readPad calls the GLFW that the binding links in, because the binding's own
// method allocates in every call. The final link finds it, on every system.
func (*glfwSurface) readPad(joystick int, into *padReading) bool {
	return C.glfwGetGamepadState(C.int(joystick), (*C.GLFWgamepadstate)(unsafe.Pointer(into))) != 0
}

func (*glfwSurface) padModel(joystick int) string { return glfw.Joystick(joystick).GetGUID() }
func (*glfwSurface) addPadMappings(text string)   { glfw.UpdateGamepadMappings(text) }
