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
	folders *folders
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
	given    string
	absolute string
	isFolder bool
	changed  chan struct{}
	// prepare does the slow part of a reload, in the background, and returns the rest.
	prepare func(context.Context) func() error
	own     *digest // of what the program itself last wrote to the file

	// These are guarded by the watcher's mutex.
	route     []string // each folder and link on the way to it, and last itself; see [folders.walk]
	ready     func() error
	preparing bool
}

// NewWatcher returns a watcher of nothing yet. Close it when done.
func NewWatcher() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{folders: &folders{events: events, watched: map[string]os.FileInfo{}}}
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
	err := w.folders.events.Close()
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

// watch starts to collect a target's changes.
func (w *Watcher) watch(t *target) (err error) {
	if t.absolute, err = filepath.Abs(t.given); err != nil {
		return err
	}
	t.changed = make(chan struct{}, 1)
	w.mu.Lock()
	w.targets = append(w.targets, t)
	w.mu.Unlock()
	if err := w.follow(t); err != nil {
		w.forget(t)
		return fmt.Errorf("cannot watch %s: %w", t.given, err)
	}
	return nil
}

// follow finds a target's route afresh, and watches all of it.
func (w *Watcher) follow(t *target) error {
	w.mu.Lock()
	t.route = nil
	w.mu.Unlock()
	end, err := w.folders.walk(t.absolute, func(step string) {
		w.mu.Lock()
		t.route = append(t.route, step)
		w.mu.Unlock()
	})
	if err != nil {
		return err
	}
	if !t.isFolder {
		end = filepath.Dir(end)
	}
	return w.folders.watch(end)
}

func (w *Watcher) forget(t *target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.targets = slices.DeleteFunc(w.targets, func(other *target) bool { return other == t })
}

// dispatch tells each target of the events that concern it.
func (w *Watcher) dispatch() {
	for open := true; open; {
		var event fsnotify.Event
		var lost error
		select {
		case event, open = <-w.folders.events.Events:
		case lost, open = <-w.folders.events.Errors:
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
	if event.Op&^fsnotify.Chmod == 0 || len(t.route) == 0 {
		return false
	}
	path, end := filepath.Clean(event.Name), t.route[len(t.route)-1]
	if path == end || t.isFolder && filepath.Dir(path) == end && isSource(filepath.Base(path)) {
		return true
	}
	// Some systems report a write to a folder when anything in it changes.
	return event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) && slices.Contains(t.route, path)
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
			_ = w.follow(t) // The route may have changed. If it leads nowhere, loading says so.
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
