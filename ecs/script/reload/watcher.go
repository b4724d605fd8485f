package reload

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must be left alone before they are read. One save can
// be several writes and renames, and a formatter may follow it.
const settle = 60 * time.Millisecond

// Watcher reloads scripts and files when they are saved. It notices and compiles
// in the background, and changes nothing until [Watcher.Apply]. Call its methods
// from the goroutine that runs the frames.
type Watcher struct {
	events  *fsnotify.Watcher
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	targets []*target
}

// Result is the outcome of one reload.
type Result struct {
	// Path is the folder of scripts or the file, as the watcher was given it.
	Path string
	// Err is nil if the new version is in use.
	Err error
}

// target is a file, or a folder of scripts, that is being watched.
type target struct {
	given string
	// paths are absolute, with no link in their folders. A link has two: its own and its target's.
	paths    []string
	isFolder bool
	changed  chan struct{}
	// prepare does the slow part of a reload, in the background, and returns the rest.
	prepare func(context.Context) func() error
	own     *digest // of what the program itself last wrote to the file

	// These are guarded by the watcher's mutex.
	ready     func() error
	preparing bool
}

// NewWatcher returns a watcher of nothing yet. Close it when done.
func NewWatcher() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events}
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.running.Go(w.dispatch)
	return w, nil
}

// Apply puts into effect what was saved and is ready, and returns the outcomes.
// Call it between frames. It never waits for a build, and with nothing to do it
// allocates nothing.
func (w *Watcher) Apply() []Result {
	var results []Result
	for _, t := range w.targets {
		w.mu.Lock()
		finish := t.ready
		t.ready = nil
		w.mu.Unlock()
		if finish != nil && !t.holdsOwnSave() {
			results = append(results, Result{t.given, finish()})
		}
	}
	return results
}

// Building reports whether scripts are being compiled.
func (w *Watcher) Building() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.targets, func(t *target) bool { return t.isFolder && t.preparing })
}

// Close stops watching, and abandons a build in progress. What is loaded stays.
func (w *Watcher) Close() error {
	w.stop()
	err := w.events.Close()
	w.running.Wait()
	for _, t := range w.targets {
		t.ready = nil
	}
	return err
}

func (w *Watcher) add(t *target) error {
	err := w.watch(t)
	if err == nil {
		w.running.Go(func() { w.serve(t) })
	}
	return err
}

// watch starts to collect a target's changes. It watches the folder around the
// target, since an editor may save by replacing it.
func (w *Watcher) watch(t *target) (err error) {
	if t.paths, err = realPaths(t.given); err != nil {
		return err
	}
	t.changed = make(chan struct{}, 1)
	for _, path := range t.paths {
		err = w.events.Add(filepath.Dir(path))
	}
	if t.isFolder {
		// The folder around it matters only if this one is replaced, so it may be unreadable.
		err = w.events.Add(t.paths[len(t.paths)-1])
	}
	if err != nil {
		return fmt.Errorf("cannot watch %s: %w", t.given, err)
	}
	w.mu.Lock()
	w.targets = append(w.targets, t)
	w.mu.Unlock()
	return nil
}

func (w *Watcher) forget(t *target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.targets = slices.DeleteFunc(w.targets, func(other *target) bool { return other == t })
}

func realPaths(path string) ([]string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(path)
	return slices.Compact([]string{filepath.Join(dir, filepath.Base(path)), resolved}), err
}

// dispatch tells each target of the events that concern it.
func (w *Watcher) dispatch() {
	for open := true; open; {
		var event fsnotify.Event
		var lost error
		select {
		case event, open = <-w.events.Events:
		case lost, open = <-w.events.Errors:
		}
		w.mu.Lock()
		for _, t := range w.targets {
			if lost != nil || t.concerns(event) {
				select {
				case t.changed <- struct{}{}:
				default:
				}
			}
		}
		w.mu.Unlock()
	}
}

func (t *target) concerns(event fsnotify.Event) bool {
	if event.Op&^fsnotify.Chmod == 0 {
		return false
	}
	path := filepath.Clean(event.Name)
	return slices.Contains(t.paths, path) ||
		t.isFolder && slices.Contains(t.paths, filepath.Dir(path)) && isSource(filepath.Base(path))
}

// serve prepares a target after each burst of changes. One that comes meanwhile
// waits in the channel, and starts another round.
func (w *Watcher) serve(t *target) {
	var settled <-chan time.Time
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-t.changed:
			settled = time.After(settle)
		case <-settled:
			if path := t.paths[len(t.paths)-1]; t.isFolder && isFolder(path) {
				_ = w.events.Add(path) // It may be a new folder. If it has gone again, prepare says so.
			}
			w.mu.Lock()
			t.preparing = true
			w.mu.Unlock()
			finish := t.prepare(w.ctx)
			w.mu.Lock()
			t.ready, t.preparing = finish, false
			w.mu.Unlock()
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
