package deep

import (
	"reflect"
	"unsafe"
)

// Unshare replaces all that an addressable value points to by copies. If visit is not
// nil, it gets the address of each ecs.Entity in the result, and may change it.
func (w *Walker) Unshare(v reflect.Value, visit func(entity unsafe.Pointer)) {
	(&unsharer{walker: w, visit: visit}).walk(v)
}

// Clone returns an addressable copy that shares nothing with v.
func (w *Walker) Clone(v reflect.Value) reflect.Value {
	if Of(v.Type()).Flat() {
		return addressable(v)
	}
	return (&unsharer{walker: w}).copyOf(v)
}

type unsharer struct {
	walker *Walker
	visit  func(unsafe.Pointer)
	copies map[original]reflect.Value // keeps cycles finite, and aliases aliased
}

type original struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

func originalOf(v reflect.Value) original {
	key := original{typ: v.Type(), address: v.UnsafePointer()}
	if v.Kind() == reflect.Slice {
		key.length = v.Len()
	}
	return key
}

func (u *unsharer) walk(v reflect.Value) {
	switch t := v.Type(); {
	case isScalar(t):
	case isEntity(t):
		if u.visit != nil {
			u.visit(v.Addr().UnsafePointer())
		}
	case Of(t).wiring, t.Kind() == reflect.Pointer && t.Elem().PkgPath() == ecsPath && t.Elem().Name() == "Commands":
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); !isScalar(field.Type) && roleOf(t, field) == stateRole {
				u.walk(fieldOf(v, i))
			}
		}
	case t.Kind() == reflect.Array:
		u.walkElements(v)
	case v.IsNil(), t.Kind() == reflect.Pointer && u.walker.stops(t.Elem(), v.UnsafePointer()):
	case t.Kind() == reflect.Interface:
		v.Set(u.copyOf(v.Elem()))
	default:
		u.walkReference(v)
	}
}

func (u *unsharer) walkElements(v reflect.Value) {
	if !isScalar(v.Type().Elem()) {
		for i := range v.Len() {
			u.walk(v.Index(i))
		}
	}
}

func (u *unsharer) copyOf(v reflect.Value) reflect.Value {
	copied := addressable(v)
	u.walk(copied)
	return copied
}

func (u *unsharer) walkReference(v reflect.Value) {
	key := originalOf(v)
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
