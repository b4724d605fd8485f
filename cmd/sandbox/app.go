package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// app is one scene on one pair of backends.
type app struct {
	*options
	stderr   io.Writer
	problems *problems
	// window is nil off screen, unless a hidden one holds the renderer's context.
	window   *window.Window
	renderer renderdriver.Backend
	frame    *sync.Frame
	ticks    int
	// reloader is nil without -watch.
	reloader *reloader

	engines   cycle[physicsdriver.Backend]
	renderers cycle[renderdriver.Backend]
}

// withApp loads the scene, calls use, writes the files that were asked for and
// closes everything. The recorder may be nil.
func withApp(ctx context.Context, o *options, recorder *profile.Recorder, stderr io.Writer, use func(*app) error) (err error) {
	a := &app{options: o, stderr: stderr, problems: newProblems(stderr)}
	a.engines.table, a.engines.tried = physicsBackends, o.physics.name
	a.renderers.table, a.renderers.tried = renderBackends, o.render.name
	w := ecs.NewWorld()
	w.OnError(a.problems.warn)
	if o.watch {
		if a.reloader, err = newReloader(w, stderr); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, a.reloader.watcher.Close()) }()
	}
	if err := a.loadScripts(ctx, w); err != nil {
		return err
	}
	if !o.headless || o.render.needsGL {
		if a.window, err = openWindow(o); err != nil {
			return err
		}
		defer a.window.Close()
	}
	if err := a.openFrame(w, recorder); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.frame.Close()) }()
	if err := a.loadScene(); err != nil {
		return err
	}
	return errors.Join(use(a), a.writeFiles(), a.problems.verdict())
}

func (a *app) loadScene() error {
	file, err := a.scene(a.frame)
	if err != nil {
		return err
	}
	a.overrideSettings()
	if a.reloader == nil || file == nil {
		return nil
	}
	return a.reloader.watcher.File(a.sceneName, func() error {
		defer a.overrideSettings()
		return file.Reload()
	})
}

// overrideSettings lays the flags over what the scene asks for.
func (a *app) overrideSettings() {
	if !a.sleep {
		physics.SettingsOf(a.frame.World()).NeverSleep = true
	}
}

func openWindow(o *options) (*window.Window, error) {
	win, err := window.Open(window.Config{
		Title: o.title(), Size: o.size, Hidden: o.headless, Unpaced: o.frames != untilQuit,
	})
	switch {
	case !errors.Is(err, window.ErrUnavailable):
		return win, err
	case o.headless:
		return nil, fmt.Errorf("%w\n-render %s needs a display even off screen; -render soft does not", err, o.render.name)
	default:
		return nil, fmt.Errorf("%w\nTo draw off screen: sandbox -headless -frames 300 -screenshot sandbox.png", err)
	}
}

func (a *app) openFrame(w *ecs.World, recorder *profile.Recorder) error {
	engine, err := a.physics.open()
	if err != nil {
		return err
	}
	if a.renderer, err = a.render.open(); err != nil {
		return errors.Join(fmt.Errorf("%w; try -render soft", err), engine.Close())
	}
	a.frame, err = sync.New(w, sync.Config{
		Physics: engine, Render: a.renderer, Full: a.syncMode == "full", Workers: a.workers, Profile: recorder,
	})
	return err
}

func (a *app) tick(elapsed time.Duration, in *input.State, size image.Point) {
	a.ticks++
	if a.reloader != nil {
		if a.reloader.apply("reloaded") {
			a.problems.forget()
		}
		if a.hud {
			a.reloader.draw(size, a.scripts, a.sceneName)
		}
	}
	if err := a.frame.Tick(elapsed, in, size); err != nil {
		a.problems.frameFailed(err)
	}
}

// step runs frames of exactly one step each, off screen, until ctx ends.
func (a *app) step(ctx context.Context, frames int) {
	for i := 0; i < frames && ctx.Err() == nil; i++ {
		a.frame.SingleStep()
		a.tick(0, nil, a.size)
	}
}

// mirrorOnce makes sure that the backends have met the scene, so that there is
// a picture and bad values are reported. It runs no system and moves nothing.
func (a *app) mirrorOnce() {
	if a.ticks > 0 {
		return
	}
	w := a.frame.World()
	defer schedule.SetMode(w, schedule.ModeOf(w))
	schedule.SetMode(w, schedule.Edit)
	a.tick(0, nil, a.size)
}

func (a *app) saveWorld() error {
	err := sync.NewRegistry().SaveFile(a.frame.World(), a.save)
	if err == nil && a.reloader != nil {
		a.reloader.watcher.Saved(a.save)
	}
	return err
}

func (a *app) writeFiles() error {
	a.mirrorOnce()
	write := func(flag, path string, save func() error) error {
		if path == "" {
			return nil
		}
		if err := save(); err != nil {
			return fmt.Errorf("-%s: %w", flag, err)
		}
		fmt.Fprintln(a.stderr, "sandbox: wrote", path)
		return nil
	}
	return errors.Join(
		write("save", a.save, a.saveWorld),
		write("screenshot", a.screenshot, func() error { return saveScreenshot(a.frame.Render(), a.screenshot) }),
	)
}
