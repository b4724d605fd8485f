package reload

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// folders keeps the system's watches. A watch belongs to a folder, and stays with it when
// that is moved, while a target is a path. So every folder on the way to one is watched.
type folders struct {
	events *fsnotify.Watcher

	mu      sync.Mutex
	watched map[string]os.FileInfo
}

// watch has events come, under this path, from the folder that is there now.
func (f *folders) watch(path string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	now, err := os.Stat(path)
	if err != nil {
		return err
	}
	for other, then := range f.watched {
		if (other == path) != os.SameFile(then, now) {
			_ = f.events.Remove(other) // it may have ended with its folder
			delete(f.watched, other)
		}
	}
	f.watched[path] = now
	return f.events.Add(path)
}

// walk resolves an absolute path as far as it leads. It tells visit of each name, as a path with no
// link in its folder, and watches that folder before it looks the name up, so no change is missed.
func (f *folders) walk(path string, visit func(step string)) (end string, err error) {
	const maxLinks = 255
	end, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		_ = f.watch(end) // one above the target's own may be unreadable
		step := filepath.Join(end, name)
		visit(step)
		if target, err := os.Readlink(step); err == nil && links < maxLinks {
			if links++; filepath.IsAbs(target) {
				end, target = splitRoot(target)
			}
			rest = target + string(filepath.Separator) + rest
		} else if end, err = filepath.EvalSymlinks(step); err != nil {
			return "", err
		} else if end != step { // Windows has other spellings, and events use this one
			visit(end)
		}
	}
	return end, nil
}

func splitRoot(absolute string) (root, rest string) {
	length := min(len(filepath.VolumeName(absolute))+1, len(absolute))
	return absolute[:length], absolute[length:]
}
