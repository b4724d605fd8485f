package render

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"reflect"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// OpenAsset opens a file that a component names, such as a font or a sound, from where
// [Textures] would read an image of that name. Call it from anywhere but a parallel system.
func OpenAsset(w *ecs.World, name string) (fs.File, error) {
	ecs.Internals(plumbing.Key{}, w).Meter().Events.Note(plumbing.FileOpened, 1, name)
	return openRegular(TexturesOf(w).filesFor(w, name), name)
}

// openRegular looks before it opens, since opening a pipe would stall the frame.
func openRegular(fsys fs.FS, name string) (fs.File, error) {
	var info fs.FileInfo
	var err error
	if fsys == nil {
		info, err = os.Stat(name)
	} else {
		name = path.Clean(name)
		info, err = fs.Stat(fsys, name)
	}
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case fsys == nil:
		return os.Open(name)
	}
	return fsys.Open(name)
}

// knownFS recognises a file system, even one on which == panics, such as an fstest.MapFS.
type knownFS struct {
	files  fs.FS
	opaque bool // == would panic
}

func know(files fs.FS) knownFS {
	return knownFS{files, files != nil && !reflect.ValueOf(files).Comparable()}
}

// is counts two of one type as the same if there is no telling them apart.
func (k knownFS) is(other fs.FS) bool {
	if !k.opaque {
		return k.files == other
	}
	a, b := reflect.ValueOf(k.files), reflect.ValueOf(other)
	return other != nil && a.Type() == b.Type() && (a.Kind() != reflect.Map || a.Pointer() == b.Pointer())
}
