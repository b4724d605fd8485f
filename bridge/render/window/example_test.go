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

// Toggle fullscreen with F11, and capture the mouse from a click until Escape.
func ExampleWindow_SetCursorMode() {
	win, err := window.Open(window.Config{Fullscreen: true})
	if err != nil {
		log.Fatal(err)
	}
	defer win.Close()

	err = win.Run(func(_ time.Duration, in *input.State, _ image.Point) error {
		switch {
		case in.Pressed(input.KeyF11):
			win.SetFullscreen(!win.Fullscreen())
		case in.Pressed(input.MouseLeft):
			win.SetCursorMode(window.CursorCaptured)
		case in.Pressed(input.KeyEscape):
			win.SetCursorMode(window.CursorNormal)
		}
		return nil
	})
	if err != nil {
		log.Print(err)
	}
}
