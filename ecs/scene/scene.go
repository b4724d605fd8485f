package scene

import (
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Scene is a file as loaded into a world. A world can hold several.
type Scene struct {
	// With one pointer that is not shared, a history would take it for machinery and leave it out.
	registry *Registry  `ecs:"shared"`
	world    *ecs.World `ecs:"shared"`
	source   source     `ecs:"shared"`

	// Once it is loaded these are only ever replaced, so a history need not copy them.
	entities []ecs.Entity `ecs:"shared"`
	ids      idTable      `ecs:"shared"`
	bySlot   []ecs.Entity `ecs:"shared"` // of ids
	prefabs  *prefabSet   `ecs:"shared"`
	sections []section    `ecs:"shared"` // those that the file set
}

// Entities returns the scene's entities that are still alive, oldest first.
func (s *Scene) Entities() []ecs.Entity {
	return slices.DeleteFunc(slices.Clone(s.entities), func(e ecs.Entity) bool { return !s.world.Alive(e) })
}

// Entity returns the entity that has the id in the file, or the zero Entity.
func (s *Scene) Entity(id string) ecs.Entity {
	if slot, ok := s.ids[id]; ok {
		return s.bySlot[slot]
	}
	return ecs.Entity{}
}

// Unload destroys the scene's entities, with whatever is below them by now, and
// takes its prefabs out of the world. Resources keep their values.
func (s *Scene) Unload() {
	s.world.Defer(func() {
		l := libraryOf(s.world)
		if slices.Contains(l.scenes, s) { // or else a restore has undone its load, and its handles may be others' by now
			for _, e := range s.entities {
				s.world.Destroy(e)
			}
		}
		s.entities, s.ids, s.bySlot, s.prefabs = nil, nil, nil, nil
		l.scenes = slices.DeleteFunc(l.scenes, func(other *Scene) bool { return other == s })
	})
}

// Reload reads the file again and replaces the scene with what it holds now. A
// section that the file has lost goes back to its defaults. On an error the world,
// and the scene, are as they were.
func (s *Scene) Reload() error {
	file, err := s.read()
	if err != nil {
		return err
	}
	var resources []setting
	ecs.Internals(plumbing.Key{}, s.world).Replace(func() bool {
		if resources, err = s.prepare(file); err != nil {
			file.plan.abandon()
		}
		return err == nil
	}, func() {
		s.Unload()
		s.adopt(file)
		for _, r := range resources {
			r.resource.Set(r.value)
		}
		s.publish()
	})
	return inFile(err, s.source.name)
}

func (s *Scene) read() (file *checkedFile, err error) {
	defer catch(&err, "loading "+s.source.name)
	data, err := s.source.read(s.registry.limits)
	if err != nil {
		return nil, err
	}
	file, err = s.registry.check(s.world, data, s.source.dir)
	return file, inFile(err, s.source.name)
}

// setting is a value for a section's resource.
type setting struct{ resource, value reflect.Value }

// prepare does all that can still fail: it spawns the file's entities, and works out what resources are to hold.
func (s *Scene) prepare(file *checkedFile) (resources []setting, err error) {
	defer catch(&err, "loading")
	if err := file.plan.spawn(file.order); err != nil {
		return nil, err
	}
	for _, old := range s.sections {
		resources = append(resources, setting{old.resource(s.world), old.defaults})
	}
	err = file.decodeSections(file.instance, func(part section, decoded reflect.Value) {
		resources = append(resources, setting{part.resource(s.world), decoded})
	})
	return resources, err
}

func (s *Scene) adopt(file *checkedFile) {
	s.entities, s.ids, s.bySlot = make([]ecs.Entity, len(file.order)), file.ids, make([]ecs.Entity, len(file.ids))
	for i, n := range file.order {
		s.entities[i] = n.entity
	}
	for slot, n := range file.instance {
		s.bySlot[slot] = n.entity
	}
	s.prefabs, s.sections = file.prefabs, nil
	for i, v := range file.sections {
		if v.given() {
			s.sections = append(s.sections, s.registry.sections[i])
		}
	}
}
