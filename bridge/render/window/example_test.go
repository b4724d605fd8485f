package window_test

import (
	"image"
	"image/color"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/input"
)

// Paint with the mouse until Escape is pressed.
func Example() {
	win, err := window.Open(window.Config{Title: "Paint"})
	if err != nil {
		log.Fatal(err)
	}
	defer win.Close()

	canvas := image.NewRGBA(image.Rectangle{Max: win.Size()})
	err = win.Run(func(_ time.Duration, in *input.State, _ image.Point) error {
		if in.Pressed(input.KeyEscape) {
			win.Stop()
		}
		if in.Down(input.MouseLeft) {
			canvas.Set(int(in.Cursor().X), int(in.Cursor().Y), color.White)
		}
		return win.Show(canvas)
	})
	if err != nil {
		log.Print(err)
	}
}
