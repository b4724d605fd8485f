package reload

import (
	"context"
	"crypto/sha256"
	"os"
)

type digest [sha256.Size]byte

// File has [Watcher.Apply] call load after the file is saved, replaced or
// deleted, or a folder or link on the way to it is. For a scene file, load is the
// scene's Reload method.
func (w *Watcher) File(path string, load func() error) error {
	return w.add(&target{given: path, prepare: func(context.Context) func() error { return load }})
}

// Saved says that the program itself has just written a file, which is then not
// reloaded until someone changes it. A file that is not watched is ignored.
func (w *Watcher) Saved(path string) {
	saved, err := os.Stat(path)
	if err != nil {
		return
	}
	for _, t := range w.targets {
		if watched, err := os.Stat(t.absolute); err == nil && os.SameFile(watched, saved) {
			t.own = digestOf(path)
		}
	}
}

func (t *target) holdsOwnSave() bool {
	if t.own == nil {
		return false
	}
	if now := digestOf(t.absolute); now == nil || *now != *t.own {
		t.own = nil
	}
	return t.own != nil
}

// digestOf returns nil for a file that cannot be read.
func digestOf(path string) *digest {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return new(digest(sha256.Sum256(content)))
}
