package deep

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Difference is where two values first differ.
type Difference struct {
	// Path leads to the place, as in ".Items[2].Count". It is empty for the values themselves.
	Path string
	// A and B are what the two have there.
	A, B string
}

// Diff compares two addressable values of one type, as far as [Walker.Hash] tells them apart.
func (w *Walker) Diff(a, b reflect.Value) (first Difference, differ bool) {
	return (&comparison{w, map[original]bool{}}).diff("", a, b)
}

type comparison struct {
	walker  *Walker
	entered map[original]bool
}

func (d *comparison) sum(v reflect.Value) uint64 {
	return d.walker.Hash(Of(v.Type()), v.Addr().UnsafePointer())
}

func (d *comparison) diff(path string, a, b reflect.Value) (Difference, bool) {
	t := a.Type()
	switch kind := t.Kind(); {
	case d.sum(a) == d.sum(b):
		return Difference{}, false
	case isScalar(t), isEntity(t) && fmt.Sprint(a) != fmt.Sprint(b):
	case kind == reflect.Struct:
		for i := range t.NumField() {
			switch field := t.Field(i); {
			case roleOf(t, field) == sharedRole:
			case roleOf(t, field) == immutableRole && d.sum(fieldOf(a, i)) != d.sum(fieldOf(b, i)):
				return Difference{path, show(a), show(b)}, true
			default:
				if found, ok := d.diff(path+"."+field.Name, fieldOf(a, i), fieldOf(b, i)); ok {
					return found, true
				}
			}
		}
		return Difference{}, false
	case kind == reflect.Array:
		return d.elements(path, a, b)
	case kind == reflect.Interface:
		if !a.IsNil() && !b.IsNil() && a.Elem().Type() == b.Elem().Type() {
			return d.diff(path, addressable(a.Elem()), addressable(b.Elem()))
		}
	case d.reenters(a):
		return Difference{}, false
	case kind == reflect.Slice:
		return d.elements(path, a, b)
	case kind == reflect.Map:
		return d.entries(path, a, b)
	case !a.IsNil() && !b.IsNil():
		return d.diff(path, a.Elem(), b.Elem())
	}
	return Difference{path, show(a), show(b)}, true
}

func (d *comparison) reenters(v reflect.Value) bool {
	key := originalOf(v)
	seen := d.entered[key]
	d.entered[key] = true
	return seen && !v.IsNil()
}

func (d *comparison) elements(path string, a, b reflect.Value) (Difference, bool) {
	for i := range min(a.Len(), b.Len()) {
		if found, ok := d.diff(fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i)); ok {
			return found, true
		}
	}
	return Difference{path, fmt.Sprint("of length ", a.Len()), fmt.Sprint("of length ", b.Len())}, a.Len() != b.Len()
}

func (d *comparison) entries(path string, a, b reflect.Value) (Difference, bool) {
	type pair struct {
		key    string
		values [2]reflect.Value
	}
	pairs := map[uint64]pair{}
	for side, m := range []reflect.Value{a, b} {
		for key, value := range m.Seq2() {
			sum := d.sum(addressable(key))
			p := pairs[sum]
			p.key, p.values[side] = show(addressable(key)), addressable(value)
			pairs[sum] = p
		}
	}
	for _, sum := range slices.Sorted(maps.Keys(pairs)) {
		p := pairs[sum]
		at := path + "[" + p.key + "]"
		if !p.values[0].IsValid() || !p.values[1].IsValid() {
			return Difference{at, show(p.values[0]), show(p.values[1])}, true
		}
		if found, ok := d.diff(at, p.values[0], p.values[1]); ok {
			return found, true
		}
	}
	return Difference{}, false
}

// show prints only what cannot hold a cycle.
func show(v reflect.Value) string {
	switch {
	case !v.IsValid():
		return "absent"
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%q", v)
	case Of(v.Type()).Flat():
		return fmt.Sprint(v)
	case v.IsZero():
		return "empty"
	case v.Kind() == reflect.Interface:
		v = v.Elem()
	}
	return "a " + v.Type().String()
}
