package scene

import (
	"io"
	"path/filepath"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/atomicfile"
)

// Transient is a component that keeps its entity, and all below it, out of saves.
// References to them are saved as if they had been destroyed: as null. It suits
// what a script spawns in Ready, which runs again after each load.
//
// A map loses a key that names such an entity, and a joint to one does nothing after the load.
type Transient struct{}

// Save writes the whole world to out: every entity but the [Transient], active or
// not, the registered sections, and the prefabs of the loaded scenes. The name is the
// one that the file will be loaded by; asset paths are written relative to it.
//
// It returns an [*Error], having written nothing, if the world holds a component
// that is neither registered, omitted nor derived, or if a type's own code panics.
//
// The file is strict JSON with a line for each component. A field at its default is left out, except
// for references and a component's first field, unless that is blank. An entity has a "serial" only
// where nesting would change the order of creation. The error for a panic wraps an [*ecs.PanicError].
func (r *Registry) Save(w *ecs.World, out io.Writer, name string) (err error) {
	data, err := r.encode(w, name, nil)
	if err != nil {
		return err
	}
	defer catch(&err, "the writer")
	_, err = out.Write(data)
	return err
}

// SaveFile is [Registry.Save] to a path of the operating system. It is atomic:
// whatever happens, the file is either as it was or complete. It keeps its
// permissions, a symbolic link is followed, and a read-only file is refused.
// An asset in an fs.FS, to which no path leads from the file, is written as "fs://" and its name.
func (r *Registry) SaveFile(w *ecs.World, name string) error {
	data, err := r.encode(w, name, r.embeddedIn(w, filepath.Dir(name)))
	if err != nil {
		return err
	}
	return atomicfile.Write(name, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

func (r *Registry) encode(w *ecs.World, name string, embedded func(string) bool) (data []byte, err error) {
	defer func() { err = inFile(err, name) }()
	defer catch(&err, "saving")
	if r.saving != nil {
		r.saving(w)
	}
	if data, err = newWriter(r, w, assetNamer{filepath.Dir(name), embedded}).file(); err != nil {
		return nil, err
	}
	return data, r.limits.checkFileSize(int64(len(data)))
}
