package ecs

import (
	"reflect"
	"unsafe"
)

// unshare replaces all that an addressable value points to by copies, and shows
// each Entity in the result to visit, which may change it.
func unshare(v reflect.Value, visit func(*Entity)) { (&unsharer{visit: visit}).walk(v) }

type unsharer struct {
	visit  func(*Entity)
	copies map[original]reflect.Value // keeps cycles finite, and aliases aliased
}

type original struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

// hasIdentity reports whether a copy of a t would not be the same thing.
func hasIdentity(t reflect.Type) bool {
	switch t.PkgPath() {
	case "unique", "weak", "time", "reflect", "errors", "os", reflect.TypeFor[Entity]().PkgPath():
		return true
	}
	return false
}

func (u *unsharer) walk(v reflect.Value) {
	t := v.Type()
	switch {
	case t == reflect.TypeFor[Entity]():
		u.visit((*Entity)(v.Addr().UnsafePointer()))
	case hasIdentity(t):
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); !isScalar(field.Type) && field.Tag.Get("ecs") != "shared" {
				u.walk(valueAt(field.Type, v.Field(i).Addr().UnsafePointer())) // by address, to reach unexported fields
			}
		}
	case t.Kind() == reflect.Array:
		u.walkElements(v)
	case t.Kind() == reflect.Interface && !v.IsNil():
		v.Set(u.copyOf(v.Elem()))
	case t.Kind() == reflect.Pointer && (t.Elem() == reflect.TypeFor[Entity]() || !hasIdentity(t.Elem())),
		t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		if !v.IsNil() {
			u.walkReference(v)
		}
	}
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

func (u *unsharer) walkElements(v reflect.Value) {
	if !isScalar(v.Type().Elem()) {
		for i := range v.Len() {
			u.walk(v.Index(i))
		}
	}
}

func (u *unsharer) copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	u.walk(copied)
	return copied
}

func (u *unsharer) walkReference(v reflect.Value) {
	key := original{typ: v.Type(), address: v.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		key.length = v.Len()
	}
	if copied, seen := u.copies[key]; seen {
		v.Set(copied)
		return
	}
	if u.copies == nil {
		u.copies = map[original]reflect.Value{}
	}
	var copied reflect.Value
	switch v.Kind() {
	case reflect.Pointer:
		copied = reflect.New(v.Type().Elem())
		u.copies[key] = copied
		copied.Elem().Set(v.Elem())
		u.walk(copied.Elem())
	case reflect.Slice:
		copied = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		u.copies[key] = copied
		reflect.Copy(copied, v)
		u.walkElements(copied)
	default:
		copied = reflect.MakeMapWithSize(v.Type(), v.Len())
		u.copies[key] = copied
		for k, element := range v.Seq2() {
			copied.SetMapIndex(u.copyOf(k), u.copyOf(element))
		}
	}
	v.Set(copied)
}
