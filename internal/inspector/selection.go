package inspector

import (
	"cmp"
	"fmt"

	"github.com/tandem2d/tandem/ecs"
)

// selection is what the form shows: an entity, the resources or nothing.
type selection struct {
	world     *ecs.World
	entity    ecs.Entity
	resources bool
	name      string // the entity's, kept to find it again after a reload
	changed   func()
}

// live returns the selected entity, or the zero Entity.
func (s *selection) live() ecs.Entity {
	if !s.world.Alive(s.entity) {
		return ecs.Entity{}
	}
	return s.entity
}

func (s *selection) isEmpty() bool { return !s.resources && s.live().IsZero() }

func (s *selection) set(e ecs.Entity) { s.change(e, false) }

func (s *selection) setResources() { s.change(ecs.Entity{}, true) }

func (s *selection) change(e ecs.Entity, resources bool) {
	if e != s.entity || resources != s.resources {
		s.entity, s.resources, s.name = e, resources, ""
		s.changed()
	}
}

func (s *selection) dropDead() { s.change(s.live(), s.resources) }

// noteName follows a renaming.
func (s *selection) noteName() {
	if s.world.Alive(s.entity) {
		s.name = s.world.Name(s.entity)
	}
}

func (s *selection) setWorld(w *ecs.World) {
	if s.world = w; s.resources || w.Alive(s.entity) {
		return
	}
	var successor ecs.Entity
	if s.name != "" {
		if namesakes := w.FindAll(s.name); len(namesakes) == 1 {
			successor = namesakes[0]
		}
	}
	s.set(successor)
}

func (s *selection) title() string {
	switch {
	case s.resources:
		return "Resources"
	case s.isEmpty():
		return "Inspector"
	}
	return titleOf(s.world, s.entity)
}

func titleOf(w *ecs.World, e ecs.Entity) string { return cmp.Or(w.Name(e), e.String()) }

func named(w *ecs.World, name string) (ecs.Entity, error) {
	e := w.Find(name)
	if e.IsZero() {
		return e, fmt.Errorf("no entity is named %q", name)
	}
	return e, nil
}
