package level

import (
	"maps"
	"slices"

	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// loadedProjects is the resource in which a world remembers the levels that it holds.
type loadedProjects []*loadedLevels

// loadedLevels is the levels that one project has in one world. Its maps are replaced and never
// edited, so that a history need not copy them.
type loadedLevels struct {
	project *Project
	world   *ecs.World
	levels  map[string]*instance  `ecs:"shared"`
	ids     map[string]ecs.Entity `ecs:"shared"` // of all of them
	whole   bool                  // whether all were asked for
}

// findIn returns the project's levels in a world, or nil if it has none.
func (p *Project) findIn(w *ecs.World) *loadedLevels {
	for _, s := range *ecs.ReadResource[loadedProjects](w).Peek() {
		if s.project == p {
			return s
		}
	}
	return nil
}

// loadedIn is findIn for a caller that adds levels.
func (p *Project) loadedIn(w *ecs.World) *loadedLevels {
	all, s := ecs.WriteResource[loadedProjects](w), p.findIn(w)
	if s == nil {
		s = &loadedLevels{project: p, world: w, levels: map[string]*instance{}, ids: map[string]ecs.Entity{}}
		*all = append(*all, s)
	}
	return s
}

// forgetIfEmpty keeps a game that opens a project for each level from filling the world with them.
func (s *loadedLevels) forgetIfEmpty() {
	if len(s.levels) == 0 && !s.whole {
		all := ecs.WriteResource[loadedProjects](s.world)
		*all = slices.DeleteFunc(*all, func(other *loadedLevels) bool { return other == s })
	}
}

func (s *loadedLevels) has(name string) bool { return s != nil && s.levels[name] != nil }

// unshare comes before an edit, since a history may hold the maps.
func (s *loadedLevels) unshare() { s.levels, s.ids = maps.Clone(s.levels), maps.Clone(s.ids) }

func (s *loadedLevels) names() []string { return slices.Sorted(maps.Keys(s.levels)) }

func (s *loadedLevels) find(id string) ecs.Entity { return s.ids[id] }

// add loads levels, all or none, beside those that are there or in place of them.
func (s *loadedLevels) add(registry *scene.Registry, source *draft.Source, levels []draft.Level, replace bool) (err error) {
	if len(levels) == 0 && !replace {
		return nil
	}
	contents := make([]draft.Content, len(levels))
	for i, l := range levels {
		if contents[i], err = l.Read(); err != nil {
			return err
		}
	}
	b := newBuilder(s.world, registry, source)
	find := func(id string) ecs.Entity {
		if e, isNew := b.ids[id]; isNew || replace {
			return e
		}
		return s.ids[id]
	}
	ecs.Internals(plumbing.Key{}, s.world).Replace(func() bool {
		err = b.build(contents, find)
		return err == nil
	}, func() {
		if whole := s.whole; replace {
			s.remove(s.names())
			s.whole = whole
		}
		s.unshare()
		maps.Copy(s.ids, b.ids)
		for _, name := range s.names() {
			s.levels[name].updateCrossRefs(b.ids, s.find)
		}
		for i, l := range b.instances {
			l.scene.Commit(l.ids, source.Assets())
			s.levels[levels[i].Name] = l
		}
	})
	return err
}

func (s *loadedLevels) remove(names []string) {
	s.unshare()
	s.world.Defer(func() {
		for _, name := range names {
			if l := s.levels[name]; l != nil {
				for id := range l.ids {
					delete(s.ids, id)
				}
				delete(s.levels, name)
				s.whole = false
				l.scene.Unload()
			}
		}
	})
}

// instance is a level in a world.
type instance struct {
	file      string
	scene     plumbing.Importer[ecs.Entity]
	root      ecs.Entity
	ids       map[string]ecs.Entity
	crossRefs []crossRef
}

// crossRef is a property that refers to other levels, and is set again when one of them is loaded.
type crossRef struct {
	setting
	targets []string
}

// updateCrossRefs sets again the properties that refer to entities which have just been loaded.
func (l *instance) updateCrossRefs(arrived map[string]ecs.Entity, find func(string) ecs.Entity) {
	for _, k := range l.crossRefs {
		if slices.ContainsFunc(k.targets, func(id string) bool { return !arrived[id].IsZero() }) {
			_ = k.apply(l.scene, find) // it has been applied before, with other entities
		}
	}
}
