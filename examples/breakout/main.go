// Breakout is a small, complete game made with Tandem.
//
// The mouse, the arrows or A and D move the paddle. Space or a click serves,
// R restarts and Escape quits. The key below Escape opens the inspector.
package main

import (
	"errors"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/sync/inspect"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	win, err := window.Open(window.Config{Title: "Breakout", Size: image.Pt(960, 780)})
	if err != nil {
		return err
	}
	defer win.Close()

	renderer, err := opengl.New()
	if err != nil {
		return err
	}
	frame, err := newGame(renderer, win.Stop)
	if err != nil {
		return err
	}
	if err := inspect.Attach(frame, inspect.Config{Scale: win.Scale}); err != nil {
		return err
	}
	return errors.Join(win.Run(frame.Tick), frame.Close()) // before the window, whose context the renderer needs
}
