package deep

import (
	"cmp"
	"encoding/binary"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"unsafe"
	"weak"
)

// Mix adds a number to a hash. These hashes find accidents, and are no defence against forgery.
func Mix(h, v uint64) uint64 {
	h = (h^v)*0x9e3779b97f4a7c15 + 1
	return h ^ h>>32
}

// Finish scrambles a hash, so that it can be added to others in any order.
func Finish(h uint64) uint64 { return Mix(Mix(h, 0), 0) }

// String adds a text to a hash.
func String(h uint64, s string) uint64 {
	h = Mix(h, uint64(len(s)))
	rest := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(rest) >= 8; rest = rest[8:] {
		h = Mix(h, binary.LittleEndian.Uint64(rest))
	}
	var last [8]byte
	copy(last[:], rest)
	return Mix(h, binary.LittleEndian.Uint64(last[:]))
}

// Hash returns a hash of the value at p that is the same in every process and on every
// platform. It owes nothing to addresses, padding, capacities, or the order of a map.
func (w *Walker) Hash(t *Type, p unsafe.Pointer) uint64 {
	sum := w.hash(0, t, p, false)
	if len(w.trail) > 0 {
		w.forget(0)
	}
	return sum
}

func (w *Walker) hash(h uint64, t *Type, p unsafe.Pointer, immutable bool) uint64 {
	for i := range t.leaves {
		l := &t.leaves[i]
		switch field := unsafe.Add(p, l.offset); l.kind {
		case reflect.Float64:
			h = mixFloats(h, (*float64)(field), l.count)
		case reflect.Complex128:
			h = mixFloats(h, (*float64)(field), 2*l.count)
		case reflect.Float32:
			h = mixFloats(h, (*float32)(field), l.count)
		case reflect.Complex64:
			h = mixFloats(h, (*float32)(field), 2*l.count)
		case reflect.Bool, reflect.Int8, reflect.Uint8:
			h = mixInts(h, (*uint8)(field), l.count)
		case reflect.Int16, reflect.Uint16:
			h = mixInts(h, (*uint16)(field), l.count)
		case reflect.Int32, reflect.Uint32:
			h = mixInts(h, (*uint32)(field), l.count)
		case reflect.Int64, reflect.Uint64:
			h = mixInts(h, (*uint64)(field), l.count)
		case reflect.Int:
			h = mixInts(h, (*int)(field), l.count)
		case reflect.Uint:
			h = mixInts(h, (*uint)(field), l.count)
		case reflect.String:
			for _, s := range unsafe.Slice((*string)(field), l.count) {
				h = String(h, s)
			}
		case reflect.Array:
			h = Mix(h, w.hashArray(region{l.elem, field, l.count}, false))
		case reflect.Interface:
			if concrete, at := dynamic(l.reflected, field); concrete != nil {
				h = w.hash(Mix(h, concrete.name), concrete, at, immutable || l.immutable)
			}
			h = Mix(h, 0)
		default:
			h = Mix(h, w.hashBehind(l, field, immutable || l.immutable))
		}
	}
	return h
}

func mixInts[T uint8 | uint16 | uint32 | uint64 | int | uint](h uint64, first *T, n int) uint64 {
	for _, v := range unsafe.Slice(first, n) {
		h = Mix(h, uint64(v))
	}
	return h
}

func mixFloats[T float32 | float64](h uint64, first *T, n int) uint64 {
	for _, v := range unsafe.Slice(first, n) {
		bits := math.Float64bits(float64(v))
		if math.IsNaN(float64(v)) { // processors differ in which one they make
			bits = math.MaxUint64
		}
		h = Mix(h, bits)
	}
	return h
}

// hashBehind hashes what a pointer, slice or map leads to.
func (w *Walker) hashBehind(l *leaf, field unsafe.Pointer, immutable bool) uint64 {
	r := l.target(field)
	switch {
	case r.first == nil || r.count == 0:
		return 0
	case !w.leads(l, r):
		return 1
	case immutable && l.kind == reflect.Pointer && r.elem.size > 0:
		return w.hashImmutable(l, field)
	case l.kind != reflect.Map && r.elem.Flat():
		return w.hashArray(r, immutable)
	}
	return w.hashOnce(l, field, immutable)
}

// hashOnce ends cycles, and does not repeat the work for what is shared.
func (w *Walker) hashOnce(l *leaf, field unsafe.Pointer, immutable bool) uint64 {
	r := l.target(field)
	sum, isNew := w.visit(r)
	if !isNew {
		return sum
	}
	if l.kind == reflect.Map {
		sum = w.hashMap(l, valueAt(l.reflected, field), immutable)
	} else {
		sum = w.hashArray(r, immutable)
	}
	w.visited[r] = sum
	return sum
}

func (w *Walker) hashArray(r region, immutable bool) uint64 {
	if r.elem.reflected.Kind() == reflect.Uint8 {
		return String(0, r.elem.bytes(r.first, r.count))
	}
	h := Mix(0, uint64(r.count))
	for i := range r.count {
		h = w.hash(h, r.elem, r.elem.at(r.first, i), immutable)
	}
	return h
}

// keyed is an entry of a map, with the hash of its key.
type keyed struct {
	sum   uint64
	index int
}

func (w *Walker) hashMap(l *leaf, m reflect.Value, immutable bool) (sum uint64) {
	e, start := w.scratch.read(l, m), len(w.sorted)
	for i := range e.count {
		key, _ := w.scratch.entry(l, e, i)
		w.sorted = append(w.sorted, keyed{w.hashKey(l.key, key), i})
	}
	sorted := w.sorted[start:]
	if !l.elem.Flat() { // the hash of a cycle depends on where it is entered
		slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.sum, b.sum) })
	}
	for _, k := range sorted {
		_, value := w.scratch.entry(l, e, k.index)
		sum += Finish(w.hash(k.sum, l.elem, value, immutable))
	}
	w.sorted = w.sorted[:start]
	w.scratch.drop(e)
	return sum
}

// hashKey leaves no trace on the walk, since keys come in any order. For one that is a pointer
// it does not follow the keys of further maps, which in a graph would take exponential time.
func (w *Walker) hashKey(t *Type, p unsafe.Pointer) uint64 {
	if w.inKey && !t.Flat() {
		return 0
	}
	was, kept := w.inKey, len(w.trail)
	w.inKey = true
	sum := w.hash(0, t, p, false)
	w.inKey = was
	w.forget(kept)
	return sum
}

// immutables holds the hashes of immutable values, for as long as those live.
var immutables = struct {
	sync.Mutex
	sums map[immutableKey]uint64
}{sums: map[immutableKey]uint64{}}

type immutableKey struct {
	elem  *Type
	value weak.Pointer[byte]
}

func (w *Walker) hashImmutable(l *leaf, field unsafe.Pointer) uint64 {
	value := *(**byte)(field)
	key := immutableKey{l.elem, weak.Make(value)}
	immutables.Lock()
	sum, known := immutables.sums[key]
	immutables.Unlock()
	if known {
		return sum
	}
	sum = w.hashOnce(l, field, true)
	immutables.Lock()
	defer immutables.Unlock()
	immutables.sums[key] = sum
	runtime.AddCleanup(value, forgetImmutable, key)
	return sum
}

func forgetImmutable(key immutableKey) {
	immutables.Lock()
	defer immutables.Unlock()
	delete(immutables.sums, key)
}
