package ecs_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// The naive model that the state machine compares the world with: maps, and
// readers that diff snapshots.

const modelTypes = 3

type modelComponent struct {
	value   int
	enabled bool
}

type modelEntity struct {
	components map[int]modelComponent
	active     bool
	tagged     bool
	parent     ecs.Entity
	children   []ecs.Entity
}

type modelReader struct {
	matches func(*modelEntity) bool
	watched []int
	known   map[ecs.Entity]bool
	touched map[ecs.Entity]bool // written, or outside the query at some time, since the last drain
}

type model struct {
	entities map[ecs.Entity]*modelEntity
	readers  []*modelReader
	hooks    []string
}

func (m *model) hook(e ecs.Entity, what string, typ int) {
	m.hooks = append(m.hooks, fmt.Sprint(e.Serial(), what, typ))
}

// changed notes that something happened to e; typ is the component written, or -1.
func (m *model) changed(e ecs.Entity, typ int) {
	for _, r := range m.readers {
		if slices.Contains(r.watched, typ) || !r.matches(m.entities[e]) {
			r.touched[e] = true
		}
	}
}

func (m *model) spawn(e ecs.Entity, values map[int]int) {
	m.entities[e] = &modelEntity{components: map[int]modelComponent{}, active: true}
	for _, typ := range slices.Sorted(maps.Keys(values)) {
		m.set(e, typ, values[typ])
	}
	m.hook(e, " initialized ", 0)
}

func (m *model) has(e ecs.Entity, typ int) bool {
	if m.entities[e] == nil {
		return false
	}
	_, has := m.entities[e].components[typ]
	return has
}

func (m *model) set(e ecs.Entity, typ, value int) {
	components := m.entities[e].components
	old, had := components[typ]
	components[typ] = modelComponent{value, old.enabled || !had}
	if !had {
		m.hook(e, " added ", typ)
	}
	m.changed(e, typ)
}

func (m *model) remove(e ecs.Entity, typ int) {
	delete(m.entities[e].components, typ)
	m.hook(e, " removed ", typ)
	m.changed(e, typ)
}

func (m *model) setEnabled(e ecs.Entity, typ int, enabled bool) {
	if !m.has(e, typ) || m.entities[e].components[typ].enabled == enabled {
		return
	}
	entity := m.entities[e]
	entity.components[typ] = modelComponent{entity.components[typ].value, enabled}
	if entity.active {
		m.hook(e, fmt.Sprint(" enabled=", enabled, " "), typ)
	}
	m.changed(e, typ)
}

func (m *model) setActive(e ecs.Entity, active bool) {
	entity := m.entities[e]
	if entity == nil || entity.active == active {
		return
	}
	entity.active = active
	for typ := range modelTypes {
		if entity.components[typ].enabled {
			m.hook(e, fmt.Sprint(" enabled=", active, " "), typ)
		}
	}
	m.hook(e, fmt.Sprint(" active=", active, " "), 0)
	m.changed(e, -1)
}

func (m *model) setParent(child, parent ecs.Entity) bool {
	if m.entities[child] == nil || !parent.IsZero() && m.entities[parent] == nil {
		return false
	}
	for above := parent; !above.IsZero(); above = m.entities[above].parent {
		if above == child {
			return false
		}
	}
	if m.entities[child].parent == parent {
		return true
	}
	if old := m.entities[m.entities[child].parent]; old != nil {
		old.children = slices.DeleteFunc(old.children, func(e ecs.Entity) bool { return e == child })
	}
	if m.entities[child].parent = parent; !parent.IsZero() {
		m.entities[parent].children = append(m.entities[parent].children, child)
	}
	return true
}

func (m *model) destroy(e ecs.Entity) {
	for _, child := range slices.Clone(m.entities[e].children) {
		m.destroy(child)
	}
	for typ := modelTypes - 1; typ >= 0; typ-- {
		if m.has(e, typ) {
			m.hook(e, " removed ", typ)
		}
	}
	m.hook(e, " destroyed ", 0)
	m.setParent(e, ecs.Entity{})
	delete(m.entities, e)
}

func (m *model) matching(r *modelReader) map[ecs.Entity]bool {
	now := map[ecs.Entity]bool{}
	for e, entity := range m.entities {
		if r.matches(entity) {
			now[e] = true
		}
	}
	return now
}

func (m *model) drain(r *modelReader) map[ecs.Entity]ecs.Change {
	now, changes := m.matching(r), map[ecs.Entity]ecs.Change{}
	for e := range r.known {
		if !now[e] {
			changes[e] = ecs.Removed
		}
	}
	for e := range now {
		if !r.known[e] {
			changes[e] = ecs.Added
		} else if r.touched[e] {
			changes[e] = ecs.Changed
		}
	}
	r.known, r.touched = now, map[ecs.Entity]bool{}
	return changes
}
