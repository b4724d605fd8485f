package scene

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// Load adds the scene in the named file to the world. Hooks run when all of it
// stands, parents first. Asset paths become names in fsys, and the renderer reads
// them from there while the scene is loaded; see [AssetFS].
//
// On an error the world is as it was. A mistake in the file is an [*Error].
func (r *Registry) Load(w *ecs.World, fsys fs.FS, name string) (*Scene, error) {
	return r.load(w, source{name, path.Dir(name), fsys})
}

// LoadFile is [Registry.Load] for a path of the operating system. Asset paths become such paths too.
func (r *Registry) LoadFile(w *ecs.World, name string) (*Scene, error) {
	return r.load(w, source{name, filepath.ToSlash(filepath.Dir(name)), nil})
}

func (r *Registry) load(w *ecs.World, from source) (*Scene, error) {
	s := &Scene{registry: r, world: w, source: from}
	if err := s.Reload(); err != nil {
		return nil, err
	}
	return s, nil
}

// source is where a scene is read from.
type source struct {
	name, dir string
	files     fs.FS // nil for the operating system's
}

func (s source) open() (fs.File, error) {
	if s.files == nil {
		return os.Open(s.name)
	}
	return s.files.Open(s.name)
}

func (s source) read(bounds limits) (string, error) {
	file, err := s.open()
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var data strings.Builder
	if info, err := file.Stat(); err == nil {
		if err := bounds.checkFileSize(info.Size()); err != nil {
			return "", inFile(err, s.name)
		}
		data.Grow(int(max(info.Size(), 0)))
	}
	// A pipe has no size to check beforehand.
	size, err := io.Copy(&data, io.LimitReader(file, bounds.fileBytes+1))
	if err != nil {
		return "", err
	}
	return data.String(), inFile(bounds.checkFileSize(size), s.name)
}

// checkedFile is a file that has been found free of mistakes, ready to enter the world.
type checkedFile struct {
	prefabs  *prefabSet
	sections []value // in the registry's order
	plan     *plan
	order    []*node
	ids      idTable
	instance instance
}

func (r *Registry) check(w *ecs.World, data, dir string) (*checkedFile, error) {
	root, err := parse(toUTF8(data))
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	parts := make([]value, len(r.fileKeys.names))
	if err := r.fileKeys.match(root, func(i int, member value) error {
		parts[i] = member
		return nil
	}); err != nil {
		return nil, err
	}
	f := &checkedFile{ids: idTable{}, sections: parts[firstSectionKey:]}
	if f.prefabs, err = r.readPrefabs(w, parts[prefabsKey], parts[sharedKey], dir); err != nil {
		return nil, err
	}
	f.plan = newPlan(w, f.prefabs)
	f.plan.decoder.named = f.prefabs.named
	if err := f.planEntities(parts[entitiesKey]); err != nil {
		return nil, err
	}
	return f, f.decodeSections(nil, func(section, reflect.Value) {})
}

// decodeSections passes on the value of each section that the file has.
func (f *checkedFile) decodeSections(targets instance, use func(section, reflect.Value)) error {
	r := f.prefabs.registry
	d := decoder{codecs: &r.codecs, dir: f.prefabs.dir, named: f.prefabs.named, shared: f.prefabs.shared, ids: f.ids, targets: targets}
	for i, v := range f.sections {
		if !v.given() {
			continue
		}
		s := r.sections[i]
		decoded := copyOf(s.defaults)
		if err := s.codec.decode(&d, v, decoded); err != nil {
			return inField(err, s.key)
		}
		use(s, decoded)
	}
	return nil
}

// checkVersion comes before all else, since a newer file would fail in ways that mislead.
func checkVersion(root value) error {
	if root.kind() != objectKind {
		return root.mismatch(`a scene, such as {"version": 1, "entities": []}`)
	}
	for key, v := range root.members() {
		if !strings.EqualFold(key.text(), "version") {
			continue
		}
		version, err := decodeAs[int](nil, integerCodec{}, v)
		switch {
		case err != nil || version < 1:
			return inField(v.mismatch(strconv.Itoa(formatVersion)), "version")
		case version > formatVersion:
			return v.errorf("the file has version %d, and this program reads up to %d; it needs a newer Tandem", version, formatVersion)
		}
		return nil
	}
	return root.blame(errors.New(`the file has no version; add "version": 1`))
}

func (f *checkedFile) planEntities(list value) (err error) {
	if !list.given() {
		return nil
	}
	if err := list.expect(listKind); err != nil {
		return inField(err, "entities")
	}
	r := f.prefabs.registry
	reader := specReader{r, f.prefabs, &unit{ids: f.ids}}
	roots := make([]*spec, 0, list.len())
	for _, element := range list.elements() {
		s, err := reader.read(element, false)
		if err != nil {
			return err
		}
		roots = append(roots, s)
	}
	size, err := reader.unit.measure(list, nil, r.limits)
	if err != nil {
		return err
	}
	f.instance, f.plan.nodes = newInstance(reader.unit), make([]*node, 0, size.entities)
	for _, s := range roots {
		if err := f.plan.add(s, nil, f.instance); err != nil {
			return err
		}
	}
	f.order, err = f.plan.creationOrder(f.ids, f.instance)
	return err
}
