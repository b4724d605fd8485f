package ecs

import "hash/fnv"

// Prefab is a template for an entity and its descendants. It belongs to no
// world, and instantiating never changes it.
type Prefab struct {
	// Base, if set, is a prefab to start from, which is how a child prefab is
	// reused with overrides. Name and Components replace the base's, type by
	// type; Tags and Children are added to the base's.
	Base *Prefab
	// ID lets components elsewhere in the prefab refer to this entity by [Ref].
	ID         string
	Name       string
	Tags       []string
	Inactive   bool
	Components []any // component values, and each [Patch] to apply to those before it
	Children   []*Prefab
}

// Ref returns a placeholder for use in a prefab's components. In each instance,
// every Entity that holds it, however deep in a component, names the entity with
// that ID instead. A base prefab's own IDs come first, so it can be used twice.
func Ref(id string) Entity {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return Entity{serial: hash.Sum64() | dyingBit}
}

func (e Entity) isRef() bool { return e.world == 0 && !e.IsZero() }

// Instantiate spawns a copy of the prefab and returns its root. The overrides,
// which may include a [Name], apply to the root as a derived prefab's Components
// would. Hooks run when the whole instance stands, parents first.
//
// Slices, maps and pointers in the components are copied deeply, so instances
// share nothing but functions, channels, worlds and their handles, prefabs,
// files, and [Wiring], and fields tagged `ecs:"shared"` or `ecs:"immutable"`.
//
// It panics, having spawned nothing, if the prefab contains itself, uses an ID
// twice or has a Ref to no ID.
func (w *World) Instantiate(prefab *Prefab, overrides ...any) Entity {
	plan := instancePlan{world: w, open: map[*Prefab]bool{}}
	root, own := plan.newNode(nil), ids{}
	visible := plan.expand(root, prefab, own, []ids{own})
	plan.applyComponents(root, overrides, visible)
	plan.resolveRefs()
	w.Defer(plan.spawn)
	return root.entity
}
