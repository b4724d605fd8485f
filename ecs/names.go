package ecs

import (
	"fmt"
	"slices"
)

// Name is the component that names an entity. Names need not be unique.
type Name string

// Name returns e's name, or "" if it has none.
func (v View) Name(e Entity) string {
	name, _ := Reader[Name]{v.w.names}.Get(e)
	return string(name)
}

// Describe returns how messages refer to e, such as `entity 41 "crate"`.
func (v View) Describe(e Entity) string { return describe(e, v.Name(e)) }

func describe(e Entity, name string) string {
	if name == "" {
		return e.String()
	}
	return fmt.Sprintf("%v %q", e, name)
}

// Find returns the oldest entity with the name, active or not, or the zero
// Entity. A search looks at every named entity, until there have been some dozens;
// from the next [World.Deliver] on, an index answers.
func (v View) Find(name string) Entity {
	var oldest Entity
	v.w.byName.search(v.w, Name(name), func(e Entity) bool {
		if oldest.IsZero() || e.serial < oldest.serial {
			oldest = e
		}
		return false
	})
	return oldest
}

// FindAll returns every entity with the name, oldest first.
func (v View) FindAll(name string) []Entity {
	var found []Entity
	v.w.byName.search(v.w, Name(name), func(e Entity) bool {
		found = append(found, e)
		return true
	})
	slices.SortFunc(found, Entity.Compare)
	return slices.Compact(found)
}

// FindDescendant returns the first entity below e, depth first, with the name, or the zero Entity.
func (v View) FindDescendant(e Entity, name string) Entity {
	for descendant := range v.Descendants(e) {
		if v.Name(descendant) == name {
			return descendant
		}
	}
	return Entity{}
}
