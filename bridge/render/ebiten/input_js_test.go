package ebiten

import (
	"image"
	"syscall/js"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

// A page can make up every kind of input, which a virtual display cannot.
func TestInputArrivesFromEveryDevice(t *testing.T) {
	const prelude = `const canvas = document.querySelector("canvas"), send = e => canvas.dispatchEvent(e);
		const touch = (type, ...at) => send(new TouchEvent(type, {targetTouches: at.map(([x, y]) => new Touch({identifier: 7, target: canvas, clientX: x, clientY: y}))}));
		const pad = {id: "pad", index: 0, mapping: "standard", axes: [0, -1, 0, 0], buttons: Array.from({length: 17}, (_, i) => ({pressed: i == 0 || i == 7, value: +(i == 0 || i == 7)}))};`
	w := open(t)
	near := func(got geom.Vec2, x, y float64) bool { return got.Sub(geom.V(x, y).Mul(w.Scale())).Len() < 1 }
	for _, step := range []struct {
		script string
		shows  func(*input.State) bool
	}{
		{`send(new KeyboardEvent("keydown", {code: "KeyQ", key: "ä"})); send(new KeyboardEvent("keyup", {code: "KeyQ", key: "ä"}))`, func(in *input.State) bool {
			return in.Pressed(input.KeyQ) && in.Released(input.KeyQ) && string(in.Text()) == "ä"
		}},
		{`send(new MouseEvent("mousedown", {button: 2, clientX: 30, clientY: 20}))`, func(in *input.State) bool { return in.Down(input.MouseRight) && near(in.Cursor(), 30, 20) }},
		{`send(new WheelEvent("wheel", {deltaY: -200}))`, func(in *input.State) bool { return in.Scroll() == geom.V(0, 2) }},
		{`touch("touchstart", [40, 50])`, func(in *input.State) bool {
			return len(in.Touches()) == 1 && in.Touches()[0].Began && near(in.Touches()[0].Position, 40, 50)
		}},
		{`touch("touchend")`, func(in *input.State) bool { return len(in.Touches()) == 1 && in.Touches()[0].Ended }},
		{`navigator.getGamepads = () => [pad]`, func(in *input.State) bool {
			return in.Pad(0).Down(input.PadSouth) && in.Pad(0).LeftStick() == geom.V(0, 1) && in.Value(input.PadRightTrigger) == 1 && !in.Pad(1).Connected()
		}},
		{`delete navigator.getGamepads`, func(in *input.State) bool { return in.Pad(0).Unplugged() }},
	} {
		js.Global().Call("eval", "{"+prelude+step.script+"}")
		frames := 0
		err := w.Run(func(_ time.Duration, in *input.State, _ image.Point) error {
			if frames++; step.shows(in) {
				w.Stop()
			} else if frames == 10 {
				t.Errorf("no frame showed %s", step.script)
				w.Stop()
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
