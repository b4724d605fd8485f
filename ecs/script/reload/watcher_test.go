package reload

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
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

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func newWatcher(t *testing.T) *Watcher {
	t.Helper()
	w, err := NewWatcher()
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func nextResults(t *testing.T, w *Watcher) (results []Result) {
	t.Helper()
	eventually(t, "something reloads", func() bool {
		results = w.Apply()
		return results != nil
	})
	return results
}

func wantQuiet(t *testing.T, w *Watcher) {
	t.Helper()
	time.Sleep(3 * settle)
	if results := w.Apply(); results != nil {
		t.Errorf("reloaded %v", results)
	}
}

func TestFileReloadsHoweverItIsSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "real/level.json", "first")
	must(t, os.Symlink("real/level.json", "link.json"))
	w := newWatcher(t)
	var loaded string
	must(t, w.File("link.json", func() error {
		text, err := os.ReadFile("link.json")
		loaded = string(text)
		return err
	}))
	want := func(text string) {
		t.Helper()
		eventually(t, text+" is loaded", func() bool { return w.Apply() != nil && loaded == text })
	}

	write(t, "real/level.json", "in place")
	want("in place")
	write(t, "real/level.tmp", "renamed over")
	must(t, os.Rename("real/level.tmp", "real/level.json"))
	want("renamed over")
	must(t, os.Rename("real/level.json", "real/level.json~"))
	if got := nextResults(t, w)[0]; got.Path != "link.json" || !errors.Is(got.Err, os.ErrNotExist) {
		t.Errorf("a missing file gave %v", got)
	}
	write(t, "real/level.json", "written anew")
	want("written anew")

	write(t, "real/other.json", "unrelated")
	must(t, os.Chmod("real/level.json", 0o700))
	wantQuiet(t, w)
	if allocs := testing.AllocsPerRun(10, func() { w.Apply(); w.Building() }); allocs > 0 {
		t.Errorf("an idle watcher allocates %v times a frame", allocs)
	}
}

func TestReloadingGoesOnWhenTheWayToAFileChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "game/levels/level.json"
	relink := func(name, target string) { must(t, errors.Join(os.Symlink(target, "link"), os.Rename("link", name))) }
	write(t, path, "first")
	w := newWatcher(t)
	var loaded string
	must(t, w.File(path, func() error {
		text, err := os.ReadFile(path)
		loaded = string(text)
		return err
	}))
	want := func(text string) {
		t.Helper()
		eventually(t, text+" is loaded", func() bool { return w.Apply() != nil && loaded == text })
	}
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
	time.Sleep(3 * settle)
	w.Apply()
	write(t, "a/file", "no longer on the way")
	wantQuiet(t, w)
}

func TestTheProgramsOwnSaveIsNotReloaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "level.json")
	write(t, path, "first")
	w := newWatcher(t)
	must(t, w.File(path, func() error { return nil }))
	write(t, path, "saved")
	w.Saved(path)
	wantQuiet(t, w)
	for _, text := range []string{"edited", "saved"} {
		write(t, path, text)
		nextResults(t, w)
	}
}

// watchFolder watches dir with a build that announces itself and then waits to be released.
func watchFolder(t *testing.T, w *Watcher, dir string) (started, release chan struct{}) {
	t.Helper()
	started, release = make(chan struct{}, 100), make(chan struct{})
	must(t, w.add(&target{given: dir, isFolder: true, prepare: func(ctx context.Context) func() error {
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
	dir, w := t.TempDir(), newWatcher(t)
	started, release := watchFolder(t, w, dir)
	write(t, filepath.Join(dir, "a.go"), "")
	eventually(t, "it builds", w.Building)
	for range 20 {
		write(t, filepath.Join(dir, "a.go"), "edited")
	}
	wantQuiet(t, w)
	for range 2 {
		release <- struct{}{}
		nextResults(t, w)
	}
	wantQuiet(t, w)
	if len(started) != 2 || w.Building() {
		t.Errorf("%d builds started; building is %t", len(started), w.Building())
	}
}

func TestFolderRebuildsForNewAndDeletedSourcesAndWhenReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "scripts/a.go", "")
	w := newWatcher(t)
	_, release := watchFolder(t, w, "scripts")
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
		nextResults(t, w)
	}
	time.Sleep(3 * settle)
	w.Apply()
	for _, name := range []string{"scripts/.c.go.swp", "scripts/c.go~", "scripts/c_test.go", "scripts/notes.txt", "beside.go"} {
		write(t, name, "")
	}
	wantQuiet(t, w)
}
