package schedule

import (
	"errors"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// SetDefaultSystem names the system that processes a component type. Call it
// from the type's Declare method. A schedule adds the system at the start of the
// first phase in which an entity has the component, unless it already has one of
// that name, which is how a game replaces it.
func SetDefaultSystem(t *ecs.Type, system System) {
	declared := ecs.WriteResource[declaredSystems](t.World())
	declared.all = append(declared.all, defaultSystem{t, system})
}

// declaredSystems is the resource in which a world's types leave their default systems.
type declaredSystems struct {
	ecs.Wiring
	all []defaultSystem
}

type defaultSystem struct {
	typ    *ecs.Type
	system System
}

// defaultSystems is one schedule's progress through them.
type defaultSystems struct {
	declared *declaredSystems
	taken    int
	waiting  []defaultSystem
}

func (d *defaultSystems) addDue(s *Schedule) (err error) {
	d.waiting, d.taken = append(d.waiting, d.declared.all[d.taken:]...), len(d.declared.all)
	d.waiting = slices.DeleteFunc(d.waiting, func(candidate defaultSystem) bool {
		if !candidate.typ.InUse() {
			return false
		}
		if !s.Has(candidate.system.Name) {
			err = errors.Join(err, s.Add(candidate.system))
		}
		return true
	})
	return err
}

func (d *defaultSystems) expects(name string) bool {
	return slices.ContainsFunc(d.declared.all, func(candidate defaultSystem) bool { return candidate.system.Name == name })
}
