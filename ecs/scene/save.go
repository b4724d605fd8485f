package scene

import (
	"io"
	"path/filepath"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/atomicfile"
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
// whatever happens, the file is either as it was or complete. It keeps its
// permissions, and a symbolic link is followed.
func (r *Registry) SaveFile(w *ecs.World, name string) error {
	data, err := r.encode(w, name)
	if err != nil {
		return err
	}
	return atomicfile.Write(name, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

func (r *Registry) encode(w *ecs.World, name string) ([]byte, error) {
	data, err := newWriter(r, w, filepath.Dir(name)).file()
	if err == nil {
		err = r.limits.checkFileSize(int64(len(data)))
	}
	return data, inFile(err, name)
}
