package deep

import (
	"reflect"
	"strings"
	"unicode"
)

var (
	module  = strings.TrimSuffix(reflect.TypeFor[Type]().PkgPath(), "internal/deep")
	ecsPath = module + "ecs"
)

func isEntity(t reflect.Type) bool { return t.PkgPath() == ecsPath && t.Name() == "Entity" }

// isWiring reports whether a copy of a t would not be the same thing.
func isWiring(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return true
	case reflect.Pointer:
		return t.Elem().Kind() == reflect.Struct && isWiring(t.Elem())
	case reflect.Struct:
		switch top, _, _ := strings.Cut(t.PkgPath(), "/"); top {
		case "weak", "time", "reflect", "errors", "os", "net", "log", "context", "runtime", "testing":
			return true
		}
		field, ok := t.FieldByName("Wiring")
		return ok && len(field.Index) == 1 && field.Type.PkgPath() == ecsPath || isMachinery(t)
	}
	return false
}

// isMachinery reports whether a struct is one of Tandem's objects or handles, such as a frame, a
// backend or a pen, which a game may well keep in a resource or a script. They are the exported
// types that hide all their fields and point somewhere, and in package ecs all but entities and commands.
func isMachinery(t reflect.Type) bool {
	path, ours := strings.CutPrefix(t.PkgPath(), module)
	top, _, _ := strings.Cut(path, "/")
	switch {
	case !ours || top != "ecs" && top != "bridge" && top != "sync",
		strings.HasSuffix(path, "_test"), strings.Contains(path, "internal"), !unicode.IsUpper(rune(t.Name()[0])):
		return false
	case path == "ecs":
		return !isEntity(t) && t.Name() != "Commands" && t.Size() > 0
	case path == "ecs/input" && t.Name() == "State": // a value, and the only such
		return false
	}
	for i := range t.NumField() {
		if t.Field(i).IsExported() {
			return false
		}
	}
	return leadsElsewhere(t)
}

func leadsElsewhere(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return leadsElsewhere(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); roleOf(t, field) == stateRole && leadsElsewhere(field.Type) {
				return true
			}
		}
		return false
	}
	return !isScalar(t)
}

// role is how a field is treated.
type role uint8

const (
	stateRole role = iota
	sharedRole
	immutableRole
)

func roleOf(owner reflect.Type, field reflect.StructField) role {
	switch tag := field.Tag.Get("ecs"); {
	case tag == "shared", field.Name == "_", field.Name == "world" && isEntity(owner):
		return sharedRole
	case tag == "immutable", owner.PkgPath() == "unique":
		return immutableRole
	}
	return stateRole
}
