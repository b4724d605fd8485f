package reload

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// A stepped watcher has the system's real events, but gets them only in catchUp, and has a simulated
// clock. So a test knows when it has finished reacting, however busy the machine is.
type stepped struct {
	*Watcher
	t       *testing.T
	events  <-chan fsnotify.Event
	errors  <-chan error
	markers string // a watched folder of the test's own
}

func withWatcher(t *testing.T, test func(t *testing.T, w *stepped)) {
	// Its goroutine waits for the system, which would stop the clock inside the bubble.
	system, err := fsnotify.NewWatcher()
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		w := &stepped{&Watcher{folders: &folders{events: system, watched: map[string]os.FileInfo{}}}, t, system.Events, system.Errors, t.TempDir()}
		system.Events, system.Errors = make(chan fsnotify.Event), make(chan error)
		w.ctx, w.stop = context.WithCancel(t.Context())
		w.running.Go(w.dispatch)
		defer func() {
			close(system.Events)
			must(t, w.Close())
		}()
		must(t, system.Add(w.markers))
		test(t, w)
	})
}

// catchUp passes on the events so far, which come before that of a new marker, and applies what follows from them.
func (w *stepped) catchUp() []Result {
	marker, err := os.MkdirTemp(w.markers, "")
	must(w.t, err)
	for {
		select {
		case err := <-w.errors:
			w.folders.events.Errors <- err
		case event := <-w.events:
			if event.Name == marker {
				time.Sleep(2 * settle)
				return w.Apply()
			}
			w.folders.events.Events <- event
		}
	}
}

func (w *stepped) wantReload() Result {
	w.t.Helper()
	results := w.catchUp()
	if len(results) != 1 {
		w.t.Fatalf("reloaded %v, want one thing", results)
	}
	return results[0]
}

func (w *stepped) wantQuiet() {
	w.t.Helper()
	if results := w.catchUp(); results != nil {
		w.t.Errorf("reloaded %v", results)
	}
}

// watchText watches a file, and returns a check that it reloads with a text.
func (w *stepped) watchText(path string) (want func(text string)) {
	var loaded []byte
	must(w.t, w.File(path, func() (err error) {
		loaded, err = os.ReadFile(path)
		return err
	}))
	return func(text string) {
		w.t.Helper()
		if w.wantReload(); string(loaded) != text {
			w.t.Fatalf("loaded %q, want %q", loaded, text)
		}
	}
}

func TestFileReloadsHoweverItIsSaved(t *testing.T) {
	withWatcher(t, func(t *testing.T, w *stepped) {
		t.Chdir(t.TempDir())
		write(t, "real/level.json", "first")
		must(t, os.Symlink("real/level.json", "link.json"))
		want := w.watchText("link.json")

		write(t, "real/level.json", "in place")
		want("in place")
		write(t, "real/level.tmp", "renamed over")
		must(t, os.Rename("real/level.tmp", "real/level.json"))
		want("renamed over")
		must(t, os.Rename("real/level.json", "real/level.json~"))
		if got := w.wantReload(); got.Path != "link.json" || !errors.Is(got.Err, os.ErrNotExist) {
			t.Errorf("a missing file gave %v", got)
		}
		write(t, "real/level.json", "written anew")
		want("written anew")

		write(t, "real/other.json", "unrelated")
		must(t, os.Chmod("real/level.json", 0o700))
		w.wantQuiet()
		if allocs := testing.AllocsPerRun(10, func() { w.Apply(); w.Building() }); allocs > 0 {
			t.Errorf("an idle watcher allocates %v times a frame", allocs)
		}
	})
}

func TestReloadingGoesOnWhenTheWayToAFileChanges(t *testing.T) {
	withWatcher(t, func(t *testing.T, w *stepped) {
		t.Chdir(t.TempDir())
		const path = "game/levels/level.json"
		relink := func(name, target string) { must(t, errors.Join(os.Symlink(target, "link"), os.Rename("link", name))) }
		write(t, path, "first")
		want := w.watchText(path)
		for _, change := range []func(text string){
			func(text string) { // its folder is deleted, and made again later
				must(t, os.RemoveAll("game/levels"))
				want("")
				write(t, path, text)
			},
			func(text string) { // a folder further up is swapped
				write(t, "next/levels/level.json", text)
				must(t, errors.Join(os.Rename("game", "old"), os.Rename("next", "game")))
			},
			func(text string) { // a link leads to a folder that was watched under another name
				write(t, "old/levels/level.json", text)
				must(t, errors.Join(os.Rename("game", "older"), os.Symlink("old", "game")))
			},
			func(text string) { // that link points elsewhere
				write(t, "third/levels/level.json", text)
				relink("game", "third")
			},
			func(text string) { // the file becomes a chain of links
				write(t, "a/file", text)
				relink("middle", "a/file")
				relink(path, "../../middle")
			},
			func(text string) { // the middle one points to a file that comes later
				relink("middle", "b/c/file")
				want("")
				write(t, "b/c/file", text)
			},
		} {
			change("changed")
			want("changed")
			write(t, path, "saved")
			want("saved")
		}
		write(t, "a/file", "no longer on the way")
		w.wantQuiet()
	})
}

func TestTheProgramsOwnSaveIsNotReloaded(t *testing.T) {
	withWatcher(t, func(t *testing.T, w *stepped) {
		path := filepath.Join(t.TempDir(), "level.json")
		write(t, path, "first")
		must(t, w.File(path, func() error { return nil }))
		write(t, path, "saved")
		w.Saved(path)
		w.wantQuiet()
		for _, text := range []string{"edited", "saved"} {
			write(t, path, text)
			w.wantReload()
		}
	})
}

// watchFolder watches dir with a build that announces itself and then waits to be released.
func (w *stepped) watchFolder(dir string) (started, release chan struct{}) {
	started, release = make(chan struct{}, 100), make(chan struct{})
	must(w.t, w.add(&target{given: dir, isFolder: true, prepare: func(ctx context.Context) func() error {
		started <- struct{}{}
		select {
		case <-release:
		case <-ctx.Done():
		}
		return func() error { return nil }
	}}))
	return started, release
}

func TestSavesDuringABuildGiveOneMore(t *testing.T) {
	withWatcher(t, func(t *testing.T, w *stepped) {
		dir := t.TempDir()
		started, release := w.watchFolder(dir)
		write(t, filepath.Join(dir, "a.go"), "")
		if w.wantQuiet(); !w.Building() {
			t.Fatal("it does not build")
		}
		for range 20 {
			write(t, filepath.Join(dir, "a.go"), "edited")
		}
		w.wantQuiet()
		for range 2 {
			release <- struct{}{}
			w.wantReload()
		}
		w.wantQuiet()
		if len(started) != 2 || w.Building() {
			t.Errorf("%d builds started; building is %t", len(started), w.Building())
		}
	})
}

func TestFolderRebuildsForNewAndDeletedSourcesAndWhenReplaced(t *testing.T) {
	withWatcher(t, func(t *testing.T, w *stepped) {
		t.Chdir(t.TempDir())
		write(t, "scripts/a.go", "")
		_, release := w.watchFolder("scripts")
		close(release)
		for _, change := range []func(){
			func() { write(t, "scripts/b.go", "") },
			func() { must(t, os.Remove("scripts/b.go")) },
			func() { must(t, os.RemoveAll("scripts")) },
			func() { must(t, os.Mkdir("scripts", 0o700)) },
			func() { write(t, "scripts/c.go", "") },
			func() {
				must(t, errors.Join(os.Rename("scripts", "old"), os.Mkdir("new", 0o700), os.Symlink("new", "scripts")))
			},
			func() { write(t, "new/d.go", "") },
		} {
			change()
			w.wantReload()
		}
		for _, name := range []string{"scripts/.c.go.swp", "scripts/c.go~", "scripts/c_test.go", "scripts/notes.txt", "beside.go"} {
			write(t, name, "")
		}
		w.wantQuiet()
	})
}
