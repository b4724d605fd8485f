// Package deep saves, restores, hashes, clones and compares values of any type, with all that
// they point to, unexported fields included.
//
// Some things are only ever assigned, never followed or hashed: functions, channels, files and
// the like, Tandem's own objects and handles, structs that embed ecs.Wiring, and fields tagged
// `ecs:"shared"`. What a field tagged `ecs:"immutable"` points to is not copied either, but it
// is hashed, once for each pointer in it.
package deep

import (
	"reflect"
	"sync"
	"unsafe"
)

// Type is a Go type, compiled to lists of offsets.
type Type struct {
	reflected reflect.Type
	size      uintptr
	name      uint64 // a hash of it
	inline    bool   // an interface holds the value itself, not its address
	wiring    bool
	leaves    []leaf // all that is hashed, in the order of the fields
	followed  []leaf // those that lead to memory which can change
	pointers  []uintptr
}

// shortArray is the longest one without pointers whose elements are compiled one by one.
const shortArray = 16

// leaf is a run of scalars of one kind, a long array, or one pointer, slice, map or interface.
type leaf struct {
	kind      reflect.Kind
	immutable bool
	offset    uintptr
	count     int
	reflected reflect.Type
	key, elem *Type
}

var (
	compiled  sync.Map // of reflect.Type to *Type
	compiling sync.Mutex
)

// For returns the compiled T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// Of returns a compiled type.
func Of(reflected reflect.Type) *Type {
	if t, ok := compiled.Load(reflected); ok {
		return t.(*Type)
	}
	compiling.Lock()
	defer compiling.Unlock()
	c := compiler{}
	t := c.compile(reflected)
	for reflected, t := range c {
		compiled.Store(reflected, t)
	}
	return t
}

// Flat reports whether assignment makes a whole copy.
func (t *Type) Flat() bool { return len(t.followed) == 0 }

// Wiring reports whether the type is left out of snapshots and hashes.
func (t *Type) Wiring() bool { return t.wiring }

// Reflect returns the Go type.
func (t *Type) Reflect() reflect.Type { return t.reflected }

// Name returns a hash of the type's name, which is the same in every process.
func (t *Type) Name() uint64 { return t.name }

// compiler holds the types that are not ready for other goroutines yet.
type compiler map[reflect.Type]*Type

func (c compiler) compile(reflected reflect.Type) *Type {
	if t, ok := compiled.Load(reflected); ok {
		return t.(*Type)
	}
	if c[reflected] != nil {
		return c[reflected]
	}
	t := &Type{reflected: reflected, size: reflected.Size(), name: String(0, reflected.String()), wiring: isWiring(reflected)}
	c[reflected] = t
	if t.size == wordSize && reflected.Kind() != reflect.Interface {
		zero := reflect.Zero(reflected).Interface()
		t.inline = *dataWord(unsafe.Pointer(&zero)) == nil
	}
	t.pointers = appendPointers(nil, reflected, 0)
	c.addLeaves(t, reflected, 0, false)
	return t
}

func (c compiler) addLeaves(t *Type, part reflect.Type, offset uintptr, immutable bool) {
	l := leaf{kind: part.Kind(), immutable: immutable, offset: offset, count: 1, reflected: part}
	switch {
	case isWiring(part):
	case l.kind == reflect.Struct:
		for i := range part.NumField() {
			if field := part.Field(i); roleOf(part, field) != sharedRole {
				c.addLeaves(t, field.Type, offset+field.Offset, immutable || roleOf(part, field) == immutableRole)
			}
		}
	case l.kind == reflect.Array && part.Len() > shortArray && len(appendPointers(nil, part.Elem(), 0)) == 0:
		l.elem, l.count = c.compile(part.Elem()), part.Len()
		t.leaves = append(t.leaves, l)
	case l.kind == reflect.Array:
		for i := range uintptr(part.Len()) {
			c.addLeaves(t, part.Elem(), offset+i*part.Elem().Size(), immutable)
		}
	case isScalar(part):
		if n := len(t.leaves) - 1; n >= 0 && t.leaves[n].kind == l.kind && t.leaves[n].offset+uintptr(t.leaves[n].count)*part.Size() == offset {
			t.leaves[n].count++
		} else {
			t.leaves = append(t.leaves, l)
		}
	default:
		if l.kind == reflect.Map {
			l.key = c.compile(part.Key())
		}
		if l.kind != reflect.Interface {
			l.elem = c.compile(part.Elem())
		}
		if t.leaves = append(t.leaves, l); !immutable {
			t.followed = append(t.followed, l)
		}
	}
}

// appendPointers lists the words that the garbage collector must see written.
func appendPointers(offsets []uintptr, t reflect.Type, offset uintptr) []uintptr {
	switch kind := t.Kind(); {
	case kind <= reflect.Complex128:
	case kind == reflect.Struct:
		for i := range t.NumField() {
			offsets = appendPointers(offsets, t.Field(i).Type, offset+t.Field(i).Offset)
		}
	case kind == reflect.Array:
		for _, inner := range appendPointers(nil, t.Elem(), 0) {
			for i := range uintptr(t.Len()) {
				offsets = append(offsets, offset+i*t.Elem().Size()+inner)
			}
		}
	case kind == reflect.Interface:
		offsets = append(offsets, offset+wordSize)
	default:
		offsets = append(offsets, offset)
	}
	return offsets
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

// SelfContained reports whether a value of the type cannot change while its bytes stay the same,
// so that copies of it share nothing that matters. Unlike [Type.Flat], it trusts no tag.
func SelfContained(t reflect.Type) bool {
	switch {
	case t.Kind() == reflect.Array:
		return SelfContained(t.Elem())
	case t.Kind() != reflect.Struct:
		return isScalar(t)
	case t.PkgPath() == "unique": // a handle, as in a geom.Shape
		return true
	}
	for field := range t.Fields() {
		if !SelfContained(field.Type) {
			return false
		}
	}
	return true
}
