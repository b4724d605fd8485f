package ecs

import (
	"reflect"
	"unsafe"
)

// layout copies values of one component type between untyped addresses. All
// such memory is allocated with the real type, and pointers are only ever
// stored by typed assignment, so the garbage collector sees every one.
//
// A type first met inside an `any` has no generic instantiation, so it starts
// on reflection; its first typed handle swaps in direct code.
type layout struct {
	reflected reflect.Type
	size      uintptr
	pointers  bool
	direct    bool

	copyOne  func(dst, src unsafe.Pointer)
	copyMany func(dst, src unsafe.Pointer, n int)
	assign   func(dst unsafe.Pointer, value any)
	zero     func(dst unsafe.Pointer)
}

func reflectedLayout(t reflect.Type) layout {
	l := layout{
		reflected: t,
		size:      t.Size(),
		pointers:  holdsPointers(t),
		copyOne:   func(dst, src unsafe.Pointer) { valueAt(t, dst).Set(valueAt(t, src)) },
		copyMany: func(dst, src unsafe.Pointer, n int) {
			if n > keptRows { // faster, but making the slices allocates
				reflect.Copy(reflect.SliceAt(t, dst, n), reflect.SliceAt(t, src, n))
				return
			}
			for offset := uintptr(0); offset < uintptr(n)*t.Size(); offset += t.Size() {
				valueAt(t, unsafe.Add(dst, offset)).Set(valueAt(t, unsafe.Add(src, offset)))
			}
		},
		assign: func(dst unsafe.Pointer, value any) { valueAt(t, dst).Set(reflect.ValueOf(value)) },
		zero:   func(dst unsafe.Pointer) { valueAt(t, dst).SetZero() },
	}
	if size := l.size; !l.pointers {
		l.copyOne = func(dst, src unsafe.Pointer) { copyBytes(dst, src, size) }
		l.copyMany = func(dst, src unsafe.Pointer, n int) { copyBytes(dst, src, uintptr(n)*size) }
	}
	return l
}

func copyBytes(dst, src unsafe.Pointer, n uintptr) {
	copy(unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(src), n))
}

func makeDirect[T any](l *layout) {
	l.direct = true
	l.copyOne = func(dst, src unsafe.Pointer) { *(*T)(dst) = *(*T)(src) }
	l.copyMany = func(dst, src unsafe.Pointer, n int) { copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n)) }
	l.assign = func(dst unsafe.Pointer, value any) { *(*T)(dst), _ = value.(T) }
	l.zero = func(dst unsafe.Pointer) {
		var zero T
		*(*T)(dst) = zero
	}
}

func valueAt(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() > reflect.Complex128
	}
}

func (l *layout) at(array unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(array, uintptr(i)*l.size)
}

// resized returns a new array of the given capacity that starts with the first n values of old.
func (l *layout) resized(old unsafe.Pointer, n, capacity int) unsafe.Pointer {
	array := reflect.MakeSlice(reflect.SliceOf(l.reflected), capacity, capacity).UnsafePointer()
	if n > 0 {
		l.copyMany(array, old, n)
	}
	return array
}

// fill writes n copies of value, doubling the filled part each time.
func (l *layout) fill(dst, value unsafe.Pointer, n int) {
	l.copyOne(dst, value)
	for done := 1; done < n; done *= 2 {
		l.copyMany(l.at(dst, done), dst, min(done, n-done))
	}
}

// forget lets go of whatever a value that is no longer in use points to.
func (l *layout) forget(p unsafe.Pointer) {
	if l.pointers {
		l.zero(p)
	}
}

func (l *layout) forgetMany(array unsafe.Pointer, n int) {
	for i := 0; l.pointers && i < n; i++ {
		l.zero(l.at(array, i))
	}
}
