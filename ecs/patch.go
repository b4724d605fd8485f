package ecs

import (
	"reflect"
	"slices"
)

// Patch changes one component of an entity that is being made or amended, adding
// it at its default value if need be. It stands among the components given to
// [World.Spawn], [World.Instantiate], [World.Amend] or a [Prefab].
type Patch struct {
	typ     reflect.Type
	edit    func(component reflect.Value)
	disable bool
}

// Override returns a patch that edits the T given so far, or else its default value.
func Override[T any](edit func(*T)) Patch {
	return Patch{typ: reflect.TypeFor[T](), edit: func(v reflect.Value) { edit((*T)(v.Addr().UnsafePointer())) }}
}

// Disabled returns a patch that makes T start out disabled.
func Disabled[T any]() Patch { return Patch{typ: reflect.TypeFor[T](), disable: true} }

func isPatch(entry any) bool {
	_, is := entry.(Patch)
	return is
}

// applyTo edits an addressable component, and leaves alone what it shared with the value that it was copied from.
func (p Patch) applyTo(component reflect.Value) {
	if !p.disable {
		unshare(component, func(*Entity) {})
		p.edit(component)
	}
}

// spawnPatched is the slow path of Spawn.
func (w *World) spawnPatched(entries []any) Entity {
	values := slices.DeleteFunc(slices.Clone(entries), isPatch)
	var disabled []*Type
	for _, entry := range entries {
		patch, ok := entry.(Patch)
		if !ok {
			continue
		}
		typ := w.Type(patch.typ)
		at := indexOfType(values, typ)
		if at < 0 {
			at, values = len(values), append(values, typ.Default())
		}
		component := reflect.New(patch.typ).Elem()
		component.Set(reflect.ValueOf(values[at]))
		patch.applyTo(component)
		values[at] = component.Interface()
		if patch.disable {
			disabled = append(disabled, typ)
		}
	}
	w.beginDefer() // so that no hook sees a component before it is disabled
	defer w.endDefer()
	e := w.Spawn(values...)
	for _, typ := range disabled {
		typ.SetEnabled(e, false)
	}
	return e
}
