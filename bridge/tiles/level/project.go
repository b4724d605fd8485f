package level

import (
	"fmt"
	"image"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Project is the levels of an LDtk project or a Tiled world, or the one level of a
// Tiled map. It is for one goroutine at a time.
type Project struct {
	registry *scene.Registry
	format   draft.Format
	name     string

	last  catalog  // of the last read that succeeded
	tried []string // the files that a failed reload read
}

// catalog is the levels that one read of a project found.
type catalog struct {
	source *draft.Source
	levels []draft.Level
}

// Info describes a level, loaded or not.
type Info struct {
	Name string
	// Bounds is where the level lies in the world, in metres.
	Bounds geom.Rect
	// Pixels is its size in the editor.
	Pixels image.Point
	// Background is the zero Color if the level has none.
	Background render.Color
	// World and Depth are the level's in LDtk. Levels that differ in either may overlap.
	World string
	Depth int
}

// Open is for Tandem's own packages; not part of the API. A nil fsys is the operating system's.
func Open(_ plumbing.Key, registry *scene.Registry, fsys fs.FS, name string, format draft.Format) (*Project, error) {
	isProperties := func(c scene.Component) bool { return c.Type == reflect.TypeFor[Properties]() }
	if registry == nil || !slices.ContainsFunc(registry.Components(), isProperties) {
		return nil, draft.Errorf(name, "", "the registry cannot hold levels; call level.Register on one from sync.NewRegistry")
	}
	p := &Project{registry: registry, format: format, name: filepath.ToSlash(name)}
	var err error
	if p.last, err = p.read(fsys); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Project) read(fsys fs.FS) (c catalog, err error) {
	c.source = draft.NewSource(fsys)
	c.source.Material = material
	c.levels, err = p.format(c.source, p.name)
	return c, err
}

// Levels returns the project's levels, in the order of its file.
func (p *Project) Levels() []Info {
	list := make([]Info, len(p.last.levels))
	for i, l := range p.last.levels {
		list[i] = Info{l.Name, l.Bounds, l.Pixels, l.Background, l.World, l.Depth}
	}
	return list
}

// Files returns the files that have been read, or looked for, but not images. Loading
// a level may add to them, and so may a reload that fails.
func (p *Project) Files() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(p.last.source.Files(), p.tried...))))
}

// Warnings says what has been left out of the levels so far, why, and what to do about it.
func (p *Project) Warnings() []error { return p.last.source.Warnings() }

// Load adds the named levels to the world, each at its place, or all of them if none is
// named. A level that is already there is left alone. References between the new
// levels and the loaded ones are set, both ways.
//
// Hooks run when all of it stands. On an error the world is as it was, and a mistake
// in a file is a [*scene.Error].
func (p *Project) Load(w *ecs.World, names ...string) error {
	isMissing := func(name string) bool { return !p.findIn(w).has(name) }
	if len(names) > 0 && !slices.ContainsFunc(names, isMissing) { // a game that streams asks in every frame
		return nil
	}
	wanted, err := p.last.pick(p.name, names)
	if err != nil {
		return err
	}
	present := p.loadedIn(w)
	defer present.forgetIfEmpty()
	wanted = slices.DeleteFunc(wanted, func(l draft.Level) bool { return present.has(l.Name) })
	if err := present.add(p.registry, p.last.source, wanted, false); err != nil {
		return err
	}
	present.whole = present.whole || len(names) == 0
	return nil
}

// Loaded returns the entity that stands for a level, and whether the level is in the
// world. The entity has the level's name and properties, and its layers as children.
func (p *Project) Loaded(w *ecs.World, name string) (ecs.Entity, bool) {
	if present := p.findIn(w); present.has(name) {
		return present.levels[name].root, true
	}
	return ecs.Entity{}, false
}

// Unload destroys the layers and objects of the named levels, wherever they have moved,
// or those of all levels if none is named. A level that is not loaded is passed over.
func (p *Project) Unload(w *ecs.World, names ...string) {
	present := p.findIn(w)
	if len(names) == 0 && present != nil {
		names = present.names()
	}
	if slices.ContainsFunc(names, present.has) { // a game that streams asks in every frame
		present.remove(names)
		present.forgetIfEmpty()
	}
}

// Reload reads the project again, and replaces the levels that are in the world. If
// all were loaded by naming none, it also follows those that were added or deleted.
// On an error the world and the project are as they were.
func (p *Project) Reload(w *ecs.World) error {
	next, err := p.read(p.last.source.FS)
	if err == nil {
		err = p.replace(p.loadedIn(w), next)
	}
	if err != nil {
		p.tried = next.source.Files()
		return err
	}
	p.last, p.tried = next, nil
	return nil
}

func (p *Project) replace(present *loadedLevels, next catalog) (err error) {
	defer present.forgetIfEmpty()
	var wanted []draft.Level
	switch {
	case present.whole:
		wanted = next.levels
	case len(present.levels) > 0:
		if wanted, err = next.pick(p.name, present.names()); err != nil {
			return err
		}
	}
	return present.add(p.registry, next.source, wanted, true)
}

// pick returns the named levels in the order of the file, or all of them.
func (c catalog) pick(file string, names []string) ([]draft.Level, error) {
	missing := map[string]bool{}
	for _, name := range names {
		missing[name] = true
	}
	var picked []draft.Level
	for _, l := range c.levels {
		if missing[l.Name] || len(names) == 0 {
			picked = append(picked, l)
			delete(missing, l.Name)
		}
	}
	if len(missing) > 0 {
		return nil, draft.Errorf(file, "", "there is no level %q; the levels are %s", slices.Min(slices.Collect(maps.Keys(missing))), c.list())
	}
	return picked, nil
}

func (c catalog) list() string {
	const longest = 30
	var names []string
	for _, l := range c.levels[:min(len(c.levels), longest)] {
		names = append(names, l.Name)
	}
	if more := len(c.levels) - longest; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
