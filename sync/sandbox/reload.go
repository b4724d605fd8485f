//go:build !js

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script/reload"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/internal/devtools"
)

// noticeFrames is for how many frames a successful reload is announced.
const noticeFrames = 120

// reloader is -watch: it applies what was saved, and tells the user how that went.
type reloader struct {
	watcher *reload.Watcher
	log     *log.Logger
	// scripts is their folder, and watched the scene's files.
	scripts string
	watched []string
	images  map[string]bool // false while the file is missing

	// The latest error of each stays until it loads again.
	scriptsFailed, sceneFailed devtools.Notice
	success                    devtools.Notice
	linger                     int
}

func newReloader(log *log.Logger) (*reloader, error) {
	watcher, err := reload.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("-watch: %w", err)
	}
	return &reloader{watcher: watcher, log: log, images: map[string]bool{}}, nil
}

func compileScripts(ctx context.Context, w *ecs.World, dir string) error {
	return reload.Load(ctx, w, dir)
}

func (r *reloader) saved(path string) { r.watcher.Saved(path) }
func (r *reloader) close() error      { return r.watcher.Close() }

func (r *reloader) watchScripts(ctx context.Context, w *ecs.World, dir string) error {
	r.scripts = dir
	err := r.watcher.Scripts(ctx, w, dir)
	if err == nil {
		r.apply("loaded")
		r.linger = 0 // a good start needs no announcement
	}
	return err
}

// watchDocument reloads d when any of its files is saved, those that a reload brings in too.
func (r *reloader) watchDocument(d document, reloaded func()) error {
	for _, path := range d.files() {
		if slices.Contains(r.watched, path) {
			continue
		}
		r.watched = append(r.watched, path)
		err := r.watcher.File(path, func() error {
			defer reloaded()
			return errors.Join(d.reload(), r.watchDocument(d, reloaded))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// watchImages adds the files of the textures that have come into use.
func (r *reloader) watchImages(frame *sync.Frame) {
	for path := range render.TextureFiles(plumbing.Key{}, frame.Render()) {
		if !r.images[path] {
			r.watchImage(frame.World(), path)
		}
	}
}

func (r *reloader) watchImage(w *ecs.World, path string) {
	_, wasMissing := r.images[path]
	_, err := os.Stat(path)
	if r.images[path] = err == nil; err != nil { // the texture has warned of it, and only what exists can be watched
		return
	}
	if err := r.watcher.File(path, func() error { render.TexturesOf(w).Reload(path); return nil }); err != nil {
		w.Report(err)
	}
	if wasMissing {
		render.TexturesOf(w).Reload(path)
	}
}

// apply puts saved changes into effect, and reports whether there were any.
func (r *reloader) apply(done string) bool {
	r.linger = max(r.linger-1, 0)
	results := r.watcher.Apply()
	for _, result := range results {
		name, failed := filepath.Base(result.Path), &r.sceneFailed
		if result.Path == r.scripts {
			failed = &r.scriptsFailed
		} else if r.images[result.Path] { // which mends no other file
			failed = new(devtools.Notice)
		}
		if result.Err != nil {
			*failed, r.linger = devtools.ErrorNotice("Cannot load "+name+". Fix it and save again.", result.Err), 0
			r.log.Printf("cannot load %s; fix it and save again\n%v", result.Path, result.Err)
			continue
		}
		*failed, r.success, r.linger = devtools.Notice{}, devtools.Notice{Title: "Loaded " + name, Color: ui.Good}, noticeFrames
		r.log.Println(done, result.Path)
	}
	return len(results) > 0
}

// busy reports whether the notices are about to change.
func (r *reloader) busy() bool { return r.linger > 0 || r.watcher.Building() }

// appendNotices appends the state of reloading.
func (r *reloader) appendNotices(notices []devtools.Notice) []devtools.Notice {
	for _, failure := range [...]devtools.Notice{r.scriptsFailed, r.sceneFailed} {
		if failure.Title != "" {
			notices = append(notices, failure)
		}
	}
	if r.watcher.Building() {
		notices, r.linger = append(notices, devtools.Notice{Title: "Compiling the scripts…", Color: ui.Warning}), 0
	} else if r.linger > 0 {
		notices = append(notices, r.success)
	}
	return notices
}
