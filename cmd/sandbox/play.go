package main

import (
	"context"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync/profile"
)

const (
	// headlessFrame is the time between frames when there is no display to set it.
	headlessFrame = time.Second / 60
	// A resting window draws again at the next event or after this long; sooner if it must notice saved files.
	restLimit, watchingRestLimit = time.Minute, time.Second
)

// play runs the scene until the user quits or -frames have run.
func play(ctx context.Context, o *options, stderr io.Writer) error {
	var recorder *profile.Recorder
	if !o.headless && o.hud {
		recorder = profile.NewRecorder()
	}
	return withApp(ctx, o, recorder, stderr, func(a *app) error {
		t, err := newTool(ctx, a, recorder)
		if err != nil {
			return err
		}
		defer func() { t.hand.release() }()
		switch {
		case o.frames == 0:
		case !o.headless:
			return t.playInWindow()
		case o.frames == untilQuit:
			t.playOffScreen()
		default:
			a.step(ctx, o.frames)
		}
		return nil
	})
}

func (t *tool) playInWindow() error {
	defer context.AfterFunc(t.ctx, t.window.Stop)()
	var titled caption
	return t.window.Run(func(elapsed time.Duration, in *input.State, size image.Point) error {
		t.scale = max(1, t.window.Scale())
		if t.frames == untilQuit {
			t.run(elapsed, in, size)
		} else { // nothing that the user does may change the outcome
			t.frame.SingleStep()
			t.tick(elapsed, nil, size)
			t.quitting = in.Pressed(input.KeyEscape) || t.ticks == t.frames
		}
		if now := t.caption(); now != titled {
			titled = now
			t.window.SetTitle(now.title(t.world))
		}
		switch {
		case t.quitting:
			t.window.Stop()
		case !t.resting():
		case t.watch:
			t.window.Idle(watchingRestLimit)
		default:
			t.window.Idle(restLimit)
		}
		return t.present()
	})
}

// caption is what the window's title tells.
type caption struct {
	scene, physics, render, state string
	held                          ecs.Entity
}

func (t *tool) caption() caption {
	state, _ := t.state()
	return caption{t.playlist.current().name, t.physics.name, t.render.name, state, t.hand.held}
}

func (c caption) title(w *ecs.World) string {
	title := fmt.Sprintf("Tandem: %s | physics %s (%v) | render %s (%v) | %s", c.scene, c.physics, nextPhysicsKey, c.render, nextRendererKey, c.state)
	if w.Alive(c.held) {
		title += " | holding " + w.Describe(c.held)
	}
	return title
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

func (t *tool) playOffScreen() {
	t.mirrorOnce()
	fmt.Fprintln(t.stderr, "sandbox: running off screen until Ctrl-C; -frames N would stop by itself")
	pace := time.NewTicker(headlessFrame)
	defer pace.Stop()
	for last := time.Now(); t.ctx.Err() == nil; <-pace.C {
		now := time.Now()
		t.toast.left -= now.Sub(last)
		t.tick(now.Sub(last), nil, t.size)
		last = now
	}
}
