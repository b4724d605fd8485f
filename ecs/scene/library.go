package scene

import (
	"io/fs"
	"path"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// library is the resource in which a world remembers its scenes, for the sake of their ids and prefabs.
type library struct {
	scenes []*Scene // in the order of loading
}

func libraryOf(w *ecs.World) *library { return ecs.WriteResource[library](w) }

// AssetFS returns the file system in which to read an asset: that of the scene last
// loaded into w by [Registry.Load] that holds the named file. Failing that, it is that
// of the last scene that names the file, where reading will fail: what an embedded scene
// lacks is missing on every machine, and an archive cannot name files outside itself.
// Nil, for any other name, stands for the operating system's.
//
// Every file system holds ".", so that name gives the last one without reading
// anything. A cache of assets can ask for it each frame, to notice a new level.
func AssetFS(w *ecs.World, name string) fs.FS {
	scenes, name := libraryOf(w).scenes, path.Clean(name)
	for _, s := range slices.Backward(scenes) {
		if files := s.source.files; files != nil && holds(files, name) {
			return files
		}
	}
	for _, s := range slices.Backward(scenes) {
		if s.prefabs.named[name] {
			return s.source.files
		}
	}
	return nil
}

func holds(files fs.FS, name string) bool {
	if name == "." {
		return true
	}
	_, err := fs.Stat(files, name)
	return err == nil
}

// publish makes s the world's latest scene, and shows its entities to the registry's observer.
func (s *Scene) publish() {
	l := libraryOf(s.world)
	l.scenes = append(l.scenes, s)
	if loaded := s.registry.loaded; loaded != nil {
		loaded(s.world, s.entities)
	}
}

// prefab returns the last loaded prefab of the name, or nil.
func (l *library) prefab(name string) *prefab {
	for _, s := range slices.Backward(l.scenes) {
		if i, ok := s.prefabs.names.find(name); ok {
			return s.prefabs.all[i]
		}
	}
	return nil
}

// prefabs returns the prefabs that no later one hides, in the order of loading.
func (l *library) prefabs() (visible []*prefab) {
	for _, s := range l.scenes {
		for _, p := range s.prefabs.all {
			if l.prefab(p.prefab) == p {
				visible = append(visible, p)
			}
		}
	}
	return visible
}
