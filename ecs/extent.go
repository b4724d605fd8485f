package ecs

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
)

// extent is where one scalar field lies. Padding is left out, as copies need not keep it.
type extent struct {
	name     string
	from, to uintptr
}

// extents lists the fields of a t that lies at offset and is called name.
func extents(t reflect.Type, name string, offset uintptr) (all []extent) {
	switch {
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				all = append(all, extents(field.Type, name+"."+field.Name, offset+field.Offset)...)
			}
		}
	case t.Kind() == reflect.Array && t.Elem().Kind() >= reflect.Array:
		for i := range t.Len() {
			all = append(all, extents(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*t.Elem().Size())...)
		}
	default:
		all = []extent{{name, offset, offset + t.Size()}}
	}
	return all
}

// firstDifference returns the index of the first field in which two values differ, or -1.
func firstDifference(fields []extent, a, b []byte) int {
	return slices.IndexFunc(fields, func(f extent) bool { return !bytes.Equal(a[f.from:f.to], b[f.from:f.to]) })
}
