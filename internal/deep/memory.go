package deep

import (
	"reflect"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

func (t *Type) at(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*t.size)
}

func (t *Type) bytes(first unsafe.Pointer, n int) string {
	return unsafe.String((*byte)(first), uintptr(n)*t.size)
}

// assign copies n values. Their pointers go first, one by one, for the garbage collector to see.
func (t *Type) assign(dst, src unsafe.Pointer, n int) {
	for i := 0; i < n && len(t.pointers) > 0; i++ {
		to, from := t.at(dst, i), t.at(src, i)
		for _, offset := range t.pointers {
			*(*unsafe.Pointer)(unsafe.Add(to, offset)) = *(*unsafe.Pointer)(unsafe.Add(from, offset))
		}
	}
	copy(unsafe.Slice((*byte)(dst), uintptr(n)*t.size), t.bytes(src, n))
}

// valueAt can be read and set, even if the address is that of an unexported field.
func valueAt(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }

// dataWord returns the half of an interface that is not its type.
func dataWord(p unsafe.Pointer) *unsafe.Pointer { return (*unsafe.Pointer)(unsafe.Add(p, wordSize)) }

// dynamic returns the type and address of what an interface holds, which must not be written to.
// The type is nil if it holds nothing.
func dynamic(iface reflect.Type, p unsafe.Pointer) (*Type, unsafe.Pointer) {
	concrete := valueAt(iface, p).Elem()
	if !concrete.IsValid() {
		return nil, nil
	}
	t := Of(concrete.Type())
	if t.inline {
		return t, unsafe.Pointer(dataWord(p))
	}
	return t, *dataWord(p)
}

// region is the memory that a pointer, slice or map leads to.
type region struct {
	elem  *Type
	first unsafe.Pointer // or the map
	count int
}

// target returns what the pointer, slice or map at p leads to.
func (l *leaf) target(p unsafe.Pointer) region {
	r := region{l.elem, *(*unsafe.Pointer)(p), 1}
	if l.kind == reflect.Slice {
		r.count = *(*int)(unsafe.Add(p, wordSize))
	}
	return r
}

// arena is a growing array of one type. Addresses in it stay readable when it grows.
type arena struct {
	elem     *Type
	first    unsafe.Pointer
	len, cap int
}

type arenas []arena

// place is a position in some arenas.
type place struct{ arena, index int }

// take makes room for n values.
func (as *arenas) take(t *Type, n int) place {
	i := 0
	for i < len(*as) && (*as)[i].elem != t {
		i++
	}
	if i == len(*as) {
		*as = append(*as, arena{elem: t})
	}
	a := &(*as)[i]
	if a.len+n > a.cap || a.first == nil {
		a.cap = max(2*a.cap, a.len+n, 1)
		grown := reflect.MakeSlice(reflect.SliceOf(t.reflected), a.cap, a.cap).UnsafePointer()
		t.assign(grown, a.first, a.len)
		a.first = grown
	}
	a.len += n
	return place{i, a.len - n}
}

func (as arenas) address(p place) unsafe.Pointer {
	return as[p.arena].elem.at(as[p.arena].first, p.index)
}

// release gives back the room from p on.
func (as arenas) release(p place) { as[p.arena].len = p.index }

// entries is a copy of what a map holds.
type entries struct {
	keys, values place
	count        int
}

// read copies the entries of a map.
func (as *arenas) read(l *leaf, m reflect.Value) entries {
	e := entries{count: m.Len()}
	e.keys, e.values = as.take(l.key, e.count), as.take(l.elem, e.count)
	var iterator reflect.MapIter
	iterator.Reset(m)
	for i := 0; iterator.Next(); i++ {
		key, value := as.entry(l, e, i)
		valueAt(l.key.reflected, key).SetIterKey(&iterator)
		valueAt(l.elem.reflected, value).SetIterValue(&iterator)
	}
	return e
}

func (as arenas) entry(l *leaf, e entries, i int) (key, value unsafe.Pointer) {
	return l.key.at(as.address(e.keys), i), l.elem.at(as.address(e.values), i)
}

func (as arenas) drop(e entries) {
	as.release(e.values)
	as.release(e.keys)
}

// fieldOf goes by address, to reach unexported fields.
func fieldOf(v reflect.Value, i int) reflect.Value {
	return valueAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer())
}

// addressable returns a shallow copy.
func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
