package main

import (
	"context"
	"fmt"
	"image"
	"io"
	"path/filepath"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script/reload"
)

// noticeFrames is for how many frames a successful reload is announced.
const noticeFrames = 120

// reloader is -watch: it applies what was saved, and tells the user how that went.
type reloader struct {
	watcher *reload.Watcher
	stderr  io.Writer
	board   noticeBoard
	// failures has the latest error of the scripts and of the scene, until each loads again.
	failures map[string]notice
	success  notice
	linger   int
	shown    []notice
}

func newReloader(w *ecs.World, stderr io.Writer) (*reloader, error) {
	watcher, err := reload.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("-watch: %w", err)
	}
	return &reloader{watcher: watcher, stderr: stderr, board: newNoticeBoard(w), failures: map[string]notice{}}, nil
}

// loadScripts comes before the window opens, which would not respond meanwhile.
func (a *app) loadScripts(ctx context.Context, w *ecs.World) error {
	if a.scripts == "" {
		return nil
	}
	fmt.Fprintf(a.stderr, "sandbox: compiling %s; the very first time can take a minute\n", a.scripts)
	var err error
	if a.reloader == nil {
		err = reload.Load(ctx, w, a.scripts)
	} else if err = a.reloader.watcher.Scripts(ctx, w, a.scripts); err == nil {
		a.reloader.apply("loaded")
		a.reloader.linger = 0 // a good start needs no announcement
	}
	if err != nil {
		return fmt.Errorf("-scripts: %w", err)
	}
	return nil
}

// apply puts saved changes into effect, and reports whether there were any.
func (r *reloader) apply(done string) bool {
	results := r.watcher.Apply()
	for _, result := range results {
		name := filepath.Base(result.Path)
		if result.Err != nil {
			r.failures[result.Path], r.linger = errorNotice("Cannot load "+name+". Fix it and save again.", result.Err), 0
			fmt.Fprintf(r.stderr, "sandbox: cannot load %s; fix it and save again\n%v\n", result.Path, result.Err)
			continue
		}
		delete(r.failures, result.Path)
		r.success, r.linger = notice{title: "Loaded " + name, color: doneColor}, noticeFrames
		fmt.Fprintln(r.stderr, "sandbox:", done, result.Path)
	}
	return len(results) > 0
}

// draw shows the state of reloading in the next picture.
func (r *reloader) draw(size image.Point, paths ...string) {
	r.shown = r.shown[:0]
	for _, path := range paths {
		if failure, ok := r.failures[path]; ok {
			r.shown = append(r.shown, failure)
		}
	}
	if r.watcher.Building() {
		r.shown, r.linger = append(r.shown, notice{title: "Compiling the scripts…", color: busyColor}), 0
	} else if r.linger > 0 {
		r.shown, r.linger = append(r.shown, r.success), r.linger-1
	}
	r.board.draw(geom.V(float64(size.X), float64(size.Y)), r.shown)
}
