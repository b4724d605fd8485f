package window

import (
	"syscall/js"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// mouseButtons is in the order of MouseEvent.button, and has each one's bit in MouseEvent.buttons.
var mouseButtons = [...]struct {
	key input.Key
	bit int
}{{input.MouseLeft, 1}, {input.MouseMiddle, 4}, {input.MouseRight, 2}, {input.MouseBack, 8}, {input.MouseForward, 16}}

// perNotch is how many pixels, lines or pages a notch of the wheel scrolls, by WheelEvent.deltaMode.
var perNotch = [...]float64{100, 3, 1}

func (s *canvasSurface) listenToPointers() {
	// On the whole page, since a drag goes on outside the canvas.
	for _, name := range [...]string{"pointerdown", "pointermove", "pointerup", "pointercancel"} {
		s.events.on(global, name, func(event js.Value) {
			switch onCanvas := event.Get("target").Equal(s.canvas); {
			case event.Get("pointerType").String() == "touch":
				if onCanvas {
					s.touch(name, event)
				}
			case onCanvas || s.dragging:
				s.mouse(event)
			}
		})
	}
	s.events.during(s.canvas, "pointerdown", func(js.Value) { s.takeFocus() })
	s.events.on(s.canvas, "wheel", func(event js.Value) {
		s.input.AddScroll(vector(event, "deltaX", "deltaY").Mul(-1 / perNotch[event.Get("deltaMode").Int()]))
	})
	// These would take the focus, go back a page, open a menu and scroll.
	for _, name := range [...]string{"mousedown", "mouseup", "contextmenu", "wheel"} {
		s.events.during(s.canvas, name, preventDefault)
	}
}

func (s *canvasSurface) position(event js.Value) geom.Vec2 {
	return vector(event, "clientX", "clientY").Sub(s.bounds.Min).Mul(s.pixelRatio)
}

// mouse also takes a pen. While one button is down, the others come and go in moves.
func (s *canvasSurface) mouse(event js.Value) {
	switch {
	case s.cursor.mode == CursorCaptured:
		s.input.AddMotion(vector(event, "movementX", "movementY").Mul(s.pixelRatio))
	case s.cursor.jumped:
		s.cursor.settle(s.position(event), s.input)
	default:
		s.cursor.move(s.position(event), s.input)
	}
	changed, down := event.Get("button").Int(), event.Get("buttons").Int()
	s.dragging = down != 0
	for i, button := range mouseButtons {
		if down&button.bit == 0 {
			s.input.Release(button.key)
		} else if i == changed && !s.input.Down(button.key) {
			s.input.Press(button.key)
		}
	}
}

func (s *canvasSurface) touch(name string, event js.Value) {
	id := event.Get("pointerId").Int()
	if name == "pointercancel" { // which has no position
		s.input.CancelTouch(id)
		return
	}
	if s.input.MoveTouch(id, s.position(event)); name == "pointerup" {
		s.input.EndTouch(id)
	}
}
