// Probe tells a page what its window sees, and does what the page asks.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"syscall/js"
	"time"

	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
)

func main() {
	win, err := window.Open(window.Config{Title: "Probe"})
	if err != nil {
		log.Fatal(err)
	}
	defer win.Close()

	// Red lies above blue, in rows with a gap between them.
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2)).SubImage(image.Rect(1, 0, 2, 2)).(*image.RGBA)
	picture.Set(1, 0, color.RGBA{R: 255, A: 255})
	picture.Set(1, 1, color.RGBA{B: 255, A: 255})

	probe := js.ValueOf(map[string]any{"events": []any{}, "orders": []any{}})
	js.Global().Set("probe", probe)
	frames, played, idle := 0, time.Duration(0), false
	orders := map[string]func(){
		"fullscreen": func() { win.SetFullscreen(true) },
		"windowed":   func() { win.SetFullscreen(false) },
		"capture":    func() { win.SetCursorMode(window.CursorCaptured) },
		"hide":       func() { win.SetCursorMode(window.CursorHidden) },
		"free":       func() { win.SetCursorMode(window.CursorNormal) },
		"icon":       func() { _ = win.SetIcon(picture) },
		"idle":       func() { idle = true },
		"stop":       win.Stop,
	}
	err = win.Run(func(elapsed time.Duration, in *input.State, size image.Point) error {
		for probe.Get("orders").Length() > 0 {
			orders[probe.Get("orders").Call("shift").String()]()
		}
		if idle {
			win.Idle(time.Hour)
		}
		frames, played = frames+1, played+elapsed
		probe.Set("frames", frames)
		probe.Set("played", played.Seconds()*1000)
		probe.Set("size", fmt.Sprint(size, win.Scale()))
		probe.Set("fullscreen", win.Fullscreen())
		probe.Set("focused", in.Focused())
		probe.Set("cursor", pair(in.Cursor()))
		probe.Set("pad", fmt.Sprint(pair(in.Pad(0).LeftStick()), " ", in.Value(input.PadLeftTrigger) > 0.4, in.Value(input.PadRightTrigger)))
		tell(in, func(values ...any) { probe.Get("events").Call("push", fmt.Sprint(values...)) })
		return win.Show(picture)
	})
	if err != nil {
		log.Print(err)
	}
}

func pair(v geom.Vec2) string { return fmt.Sprintf("%.4g,%.4g", v.X+0, v.Y+0) }

func tell(in *input.State, event func(...any)) {
	for k := input.MouseLeft; k <= input.PadDown; k++ {
		if in.Pressed(k) {
			event("+", k)
		} else if in.Repeated(k) {
			event("again ", k)
		}
		if in.Released(k) {
			event("-", k)
		}
	}
	for _, char := range in.Text() {
		event("typed ", string(char))
	}
	if in.Motion() != (geom.Vec2{}) {
		event("moved ", pair(in.Motion()))
	}
	if in.Scroll() != (geom.Vec2{}) {
		event("scrolled ", pair(in.Scroll()))
	}
	for _, touch := range in.Touches() {
		if touch.Began {
			event("touched ", pair(touch.Position))
		}
		if touch.Canceled {
			event("canceled")
		} else if touch.Ended {
			event("lifted ", pair(touch.Position))
		}
	}
	if in.LostFocus() {
		event("blurred")
	}
	if in.Pad(0).Unplugged() {
		event("unplugged")
	}
}
