package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Spawn creates an entity with the given components, and those that they require.
// Any [Patch] among them is applied after the values.
// Passing values as `any` allocates; a [Spawner] does not.
func (w *World) Spawn(components ...any) Entity {
	if slices.ContainsFunc(components, isPatch) {
		return w.spawnPatched(components)
	}
	var given mask
	t := w.tableFor(w.spawnTarget(w.archetype(w.keyFor(components, &given))), 1)
	row := len(t.entities)
	e := w.issue(t)
	for i := range t.columns {
		if c := &t.columns[i]; !given.has(c.typ) {
			c.typ.copyOne(c.at(row), c.typ.initial)
		}
	}
	for _, value := range components {
		typ := w.typeIndex[reflect.TypeOf(value)]
		typ.assign(typ.columns[t.id].at(row), value)
	}
	w.born(t, row)
	w.settle()
	return e
}

// keyFor names the archetype of an entity with these components, and adds their types to given.
func (w *World) keyFor(components []any, given *mask) (key archetypeKey) {
	for _, value := range components {
		typ := w.Type(reflect.TypeOf(value))
		typ.checkNotDerived()
		if given.has(typ) {
			panic(givenTwice(typ))
		}
		given.add(typ)
		typ.addTo(&key.mask)
	}
	return key
}

func givenTwice(t *Type) string {
	remedy := "put the other on a child"
	if t.reflected.Kind() == reflect.Slice {
		remedy = `join the two lists, as script.Use("A").And("B") does for scripts`
	}
	return fmt.Sprintf("ecs: %v was given twice for one entity; an entity has one of each type, so %s", t, remedy)
}

func indexOfType(components []any, t *Type) int {
	return slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == t.reflected })
}

// spawnTarget returns where an entity of an archetype starts out.
func (w *World) spawnTarget(a *archetype) *archetype {
	if w.deferring() {
		return w.nurseryOf(a)
	}
	return a
}

func (w *World) nurseryOf(a *archetype) *archetype {
	if w.concurrent {
		panic("ecs: an entity was spawned through the world from parallel code; queue it on the system's Commands")
	}
	return w.archetype(archetypeKey{a.mask, w.filling + 1})
}

// born tells readers and hooks of the new rows of t, which start at first.
func (w *World) born(t *table, first int) {
	for _, m := range t.marks {
		if first+1 == len(t.entities) {
			m.mark(first)
		} else {
			m.markRange(first, len(t.entities))
		}
	}
	if t.hooked || t.nursery > 0 {
		w.queue.pushBirths(t.entities[first:])
	}
}

// Spawner creates entities of one archetype without allocating.
type Spawner struct {
	world     *World
	archetype *archetype
	values    []unsafe.Pointer // by column
}

// NewSpawner returns a spawner whose entities start with shallow copies of the given components.
// It takes values only, and no [Patch].
func NewSpawner(w *World, components ...any) *Spawner {
	s := &Spawner{world: w, archetype: &archetype{archetypeKey: w.keyFor(components, &mask{})}}
	for _, typ := range w.types {
		if !s.archetype.mask.has(typ) {
			continue
		}
		value := typ.resized(typ.initial, 1, 1)
		if at := indexOfType(components, typ); at >= 0 {
			typ.assign(value, components[at])
		}
		s.values = append(s.values, value)
	}
	return s
}

// home finds the archetype when it is first needed, and again once a restore has dropped it.
// So the order of tables owes nothing to when a spawner was made.
func (s *Spawner) home() *archetype {
	if s.archetype.top == nil {
		s.findHome()
	}
	return s.archetype
}

func (s *Spawner) findHome() { s.archetype = s.world.archetype(s.archetype.archetypeKey) }

// Spawn creates one entity.
func (s *Spawner) Spawn() Entity {
	w := s.world
	t := w.tableFor(w.spawnTarget(s.home()), 1)
	row := len(t.entities)
	e := w.issue(t)
	for i, value := range s.values {
		c := &t.columns[i]
		c.typ.copyOne(c.at(row), value)
	}
	if len(t.marks) > 0 || t.hooked || t.nursery > 0 {
		w.born(t, row)
	}
	w.settle()
	return e
}

// SpawnMany creates n entities. If fill is not nil, it gets them as one batch,
// to give each its own values before any hook runs.
func (s *Spawner) SpawnMany(n int, fill func(Batch)) {
	if n <= 0 {
		return
	}
	w := s.world
	t := w.tableFor(w.spawnTarget(s.home()), n)
	first := len(t.entities)
	w.issueMany(t, n)
	for i, value := range s.values {
		c := &t.columns[i]
		c.typ.fill(c.at(first), value, n)
	}
	w.born(t, first)

	w.beginDefer()
	w.filling++
	defer func() {
		w.filling--
		w.endDefer()
	}()
	if fill != nil {
		fill(Batch{t, first, first + n})
	}
}
