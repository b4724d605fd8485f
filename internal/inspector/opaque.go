package inspector

import (
	"fmt"
	"reflect"
	"sync"
)

// maxBytes is the most content that is turned into text, which is done in every frame.
const maxBytes = 16 << 10

// summary describes a value that is not shown in full. Only Tandem's own types are
// asked to describe themselves: a game's String method may take any time.
func summary(v reflect.Value) string {
	t := v.Type()
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if v.IsNil() {
			return "nil"
		}
	}
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if described, ok := v.Addr().Interface().(fmt.Stringer); ok && isBuiltIn(v.Type()) {
		return described.String()
	}
	return t.String()
}

// keyText writes a map's key. Printing a pointer would print all that is behind it.
func keyText(key reflect.Value) string {
	if key.Kind() == reflect.Interface && !key.IsNil() {
		key = key.Elem()
	}
	switch {
	case key.Kind() == reflect.Pointer:
		return fmt.Sprintf("%#x", key.Pointer())
	case !isSmall(key):
		return key.Type().String()
	}
	return fmt.Sprint(key)
}

// isLocked reports whether a struct holds a lock, and so may be in use by another goroutine.
func isLocked(t reflect.Type) bool {
	for f := range t.Fields() {
		switch f.Type {
		case reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](), reflect.TypeFor[*sync.Mutex](), reflect.TypeFor[*sync.RWMutex]():
			return true
		}
	}
	return false
}

// isSmall reports whether a value and all that it leads to take at most about maxBytes.
// It looks at no more than that, so a cycle counts as large.
func isSmall(v reflect.Value) bool { return spend(v, maxBytes) >= 0 }

func spend(v reflect.Value, left int) int {
	const word = 8
	if left -= word; left < 0 {
		return left
	}
	switch v.Kind() {
	case reflect.String:
		left -= v.Len()
	case reflect.Pointer, reflect.Interface:
		left = spend(v.Elem(), left)
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && left >= 0; i++ {
			left = spend(v.Index(i), left)
		}
	case reflect.Map:
		for entry := v.MapRange(); left >= 0 && entry.Next(); {
			left = spend(entry.Value(), spend(entry.Key(), left))
		}
	case reflect.Struct:
		if isLocked(v.Type()) {
			return -1
		}
		for i := 0; i < v.NumField() && left >= 0; i++ {
			left = spend(v.Field(i), left)
		}
	}
	return left
}
