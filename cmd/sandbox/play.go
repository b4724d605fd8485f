package main

import (
	"context"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/tandem2d/tandem/ecs/input"
)

// headlessFrame is the time between frames when there is no display to set it.
const headlessFrame = time.Second / 60

// play runs the scene until the user quits or -frames have run.
func play(ctx context.Context, o *options, stderr io.Writer) error {
	return withApp(ctx, o, nil, stderr, func(a *app) error {
		switch {
		case o.frames == 0:
		case !o.headless:
			return a.playInWindow(ctx)
		case o.frames == untilQuit:
			a.playOffScreen(ctx)
		default:
			a.step(ctx, o.frames)
		}
		return nil
	})
}

func (a *app) playInWindow(ctx context.Context) error {
	defer context.AfterFunc(ctx, a.window.Stop)()
	return a.window.Run(func(elapsed time.Duration, in *input.State, size image.Point) error {
		a.swapOnKeys(in)
		if a.frames != untilQuit {
			a.frame.SingleStep()
		}
		a.tick(elapsed, in, size)
		if in.Pressed(input.KeyEscape) || a.ticks == a.frames {
			a.window.Stop()
		}
		return a.present()
	})
}

// present puts the picture in the window, if the renderer has not.
func (a *app) present() error {
	if a.render.needsGL {
		return nil
	}
	if canvas, ok := a.renderer.(interface{ Image() *image.RGBA }); ok {
		return a.window.Show(canvas.Image())
	}
	return a.window.Show(image.NewRGBA(image.Rect(0, 0, 1, 1)))
}

func (a *app) playOffScreen(ctx context.Context) {
	a.mirrorOnce()
	fmt.Fprintln(a.stderr, "sandbox: running off screen until Ctrl-C; -frames N would stop by itself")
	pace := time.NewTicker(headlessFrame)
	defer pace.Stop()
	for last := time.Now(); ctx.Err() == nil; <-pace.C {
		now := time.Now()
		a.tick(now.Sub(last), nil, a.size)
		last = now
	}
}
