package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/tandem2d/tandem/ecs/script/reload"
)

// noticeFrames is for how many frames a successful reload is announced.
const noticeFrames = 120

// reloader is -watch: it applies what was saved, and tells the user how that went.
type reloader struct {
	watcher *reload.Watcher
	stderr  io.Writer
	// failures has the latest error of the scripts and of the scene, until each loads again.
	failures map[string]notice
	success  notice
	linger   int
}

func newReloader(stderr io.Writer) (*reloader, error) {
	watcher, err := reload.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("-watch: %w", err)
	}
	return &reloader{watcher: watcher, stderr: stderr, failures: map[string]notice{}}, nil
}

// loadScripts comes before the window opens, which would not respond meanwhile.
func (a *app) loadScripts(ctx context.Context, s *stage) error {
	if a.scripts == "" {
		return nil
	}
	fmt.Fprintf(a.stderr, "sandbox: compiling %s; the very first time can take a minute\n", a.scripts)
	var err error
	if s.reloader == nil {
		err = reload.Load(ctx, s.world, a.scripts)
	} else if err = s.reloader.watcher.Scripts(ctx, s.world, a.scripts); err == nil {
		s.reloader.apply("loaded")
		s.reloader.linger = 0 // a good start needs no announcement
	}
	if err != nil {
		return fmt.Errorf("-scripts: %w", err)
	}
	return nil
}

// apply puts saved changes into effect, and reports whether there were any.
func (r *reloader) apply(done string) bool {
	r.linger = max(r.linger-1, 0)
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

// busy reports whether the notices are about to change.
func (r *reloader) busy() bool { return r.linger > 0 || r.watcher.Building() }

// appendNotices appends the state of reloading for the given files.
func (r *reloader) appendNotices(notices []notice, paths ...string) []notice {
	for _, path := range paths {
		if failure, ok := r.failures[path]; ok {
			notices = append(notices, failure)
		}
	}
	if r.watcher.Building() {
		notices, r.linger = append(notices, notice{title: "Compiling the scripts…", color: busyColor}), 0
	} else if r.linger > 0 {
		notices = append(notices, r.success)
	}
	return notices
}
