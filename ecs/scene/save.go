package scene

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem2d/tandem/ecs"
)

// Save writes the whole world to out: every entity, active or not, the registered
// sections, and the prefabs of the loaded scenes. The name is the one that the
// file will be loaded by; asset paths are written relative to it.
//
// It returns an [*Error], having written nothing, if the world holds a component
// that is neither registered, omitted nor derived.
func (r *Registry) Save(w *ecs.World, out io.Writer, name string) error {
	data, err := r.encode(w, name)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// SaveFile is [Registry.Save] to a path of the operating system. It is atomic:
// whatever happens, the file is either as it was or complete.
func (r *Registry) SaveFile(w *ecs.World, name string) error {
	data, err := r.encode(w, name)
	if err != nil {
		return err
	}
	if err := replaceFile(name, data); err != nil {
		var pathError *fs.PathError
		if errors.As(err, &pathError) {
			err = pathError.Err // it may name the temporary file
		}
		return &fs.PathError{Op: "save", Path: name, Err: err}
	}
	return nil
}

func (r *Registry) encode(w *ecs.World, name string) ([]byte, error) {
	data, err := newWriter(r, w, filepath.Dir(name)).file()
	if err == nil {
		err = r.limits.checkFileSize(int64(len(data)))
	}
	return data, inFile(err, name)
}

// replaceFile writes beside the file and renames, keeping its permissions and any link to it.
func replaceFile(name string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(name); err == nil {
		if mode = info.Mode(); !mode.IsRegular() { // renaming would replace a pipe or a device
			return os.WriteFile(name, data, mode)
		}
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(name), ".scene-*.tmp")
	if err != nil {
		return err
	}
	_ = temporary.Chmod(mode) // some file systems have no permissions
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // the first error is the one to tell
	}
	return err
}
