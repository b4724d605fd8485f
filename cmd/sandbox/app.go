package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"time"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/window"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// app is a stage on one pair of backends.
type app struct {
	*options
	*stage
	stderr   io.Writer
	problems *problems
	// window is nil off screen, unless a hidden one holds the renderer's context.
	window   *window.Window
	ticks    int
	playlist playlist
	// onReload, if set, is called when saved files have been applied.
	onReload func()

	engines   cycle[physicsdriver.Backend]
	renderers cycle[renderdriver.Backend]
}

// withApp loads the scene, calls use, writes the files that were asked for and
// closes everything. The recorder may be nil.
func withApp(ctx context.Context, o *options, recorder *profile.Recorder, stderr io.Writer, use func(*app) error) (err error) {
	a := &app{options: o, stderr: stderr, problems: newProblems(stderr), playlist: newPlaylist(o)}
	a.engines.table, a.engines.tried = physicsBackends, o.physics.name
	a.renderers.table, a.renderers.tried = renderBackends, o.render.name
	defer func() {
		if a.window != nil {
			a.window.Close()
		}
	}()
	if a.stage, err = a.openStage(ctx, a.playlist.current(), recorder); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.close()) }()
	return errors.Join(use(a), a.writeFiles(), a.problems.verdict())
}

func openWindow(o *options) (*window.Window, error) {
	win, err := window.Open(window.Config{
		Title: "Tandem: " + o.sceneName, Size: o.size, Hidden: o.headless, Unpaced: o.frames != untilQuit,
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

func (a *app) tick(elapsed time.Duration, in *input.State, size image.Point) {
	a.ticks++
	if a.reloader != nil && a.reloader.apply("reloaded") {
		a.problems.forget()
		if a.onReload != nil {
			a.onReload()
		}
	}
	if err := a.frame.Tick(elapsed, in, size); err != nil {
		a.problems.frameFailed(err)
	}
	a.zeroes.Check()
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

// savePath returns the file of -save, unless that would put another scene over the one that was loaded from it.
func (a *app) savePath() string {
	if a.playlist.current().name != a.sceneName && filepath.Clean(a.save) == filepath.Clean(a.sceneName) {
		return unusedName("json")
	}
	return a.save
}

func (a *app) saveWorld(path string) error {
	err := sync.NewRegistry().SaveFile(a.world, path)
	if err == nil && a.reloader != nil {
		a.reloader.watcher.Saved(path)
	}
	return err
}

func (a *app) writeFiles() error {
	a.mirrorOnce()
	return errors.Join(
		writeOutput("save", a.savePath(), a.stderr, a.saveWorld),
		writeOutput("screenshot", a.screenshot, a.stderr, func(path string) error { return saveScreenshot(a.frame.Render(), path) }),
	)
}
