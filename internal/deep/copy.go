package deep

import (
	"reflect"
	"unsafe"
)

// Copy is a value as it once was. It holds the contents of each piece of memory that the value
// led to, and puts them back at the same addresses, so whatever else points there is restored
// too, and no other memory is written. The zero Copy holds nothing.
type Copy struct {
	root   *Type
	value  place
	arenas arenas
	arrays []savedArray
	maps   []savedMap
}

type savedArray struct {
	region
	contents place
}

type savedMap struct {
	entries
	leaf        *leaf
	original    unsafe.Pointer
	fingerprint uint64
}

// Save is [Walker.Save] for a type known at compile time.
func Save[T any](w *Walker, c *Copy, value *T) { w.Save(c, For[T](), unsafe.Pointer(value)) }

// Save overwrites c with the value at p. It allocates only if c has never held as much.
func (w *Walker) Save(c *Copy, t *Type, p unsafe.Pointer) {
	c.root, c.arrays, c.maps = t, c.arrays[:0], c.maps[:0]
	for i := range c.arenas {
		c.arenas[i].len = 0
	}
	c.value = c.keep(region{t, p, 1})
	if !t.Flat() {
		w.visit(region{t, p, 1})
		w.saveBehind(c, t, p)
		w.forget(0)
	}
}

func (c *Copy) keep(r region) place {
	at := c.arenas.take(r.elem, r.count)
	r.elem.assign(c.arenas.address(at), r.first, r.count)
	return at
}

// saveBehind saves what the value at p leads to.
func (w *Walker) saveBehind(c *Copy, t *Type, p unsafe.Pointer) {
	for i := range t.followed {
		l := &t.followed[i]
		field := unsafe.Add(p, l.offset)
		if l.kind == reflect.Interface { // what it holds cannot change, but what that points to can
			if concrete, at := dynamic(l.reflected, field); concrete != nil {
				w.saveBehind(c, concrete, at)
			}
			continue
		}
		r := l.target(field)
		if !w.leads(l, r) {
			continue
		}
		if l.kind == reflect.Map || !r.elem.Flat() {
			if _, isNew := w.visit(r); !isNew {
				continue
			}
		}
		if l.kind == reflect.Map {
			w.saveMap(c, l, r.first)
			continue
		}
		c.arrays = append(c.arrays, savedArray{r, c.keep(r)})
		for j := 0; j < r.count && !r.elem.Flat(); j++ {
			w.saveBehind(c, r.elem, r.elem.at(r.first, j))
		}
	}
}

func (w *Walker) saveMap(c *Copy, l *leaf, original unsafe.Pointer) {
	c.maps = append(c.maps, savedMap{leaf: l, original: original})
	m := &c.maps[len(c.maps)-1]
	e := c.arenas.read(l, m.live())
	m.entries, m.fingerprint = e, c.fingerprint(l, e)
	for i := range e.count {
		key, value := c.arenas.entry(l, e, i)
		w.saveBehind(c, l.key, key)
		w.saveBehind(c, l.elem, value)
	}
}

func (m *savedMap) live() reflect.Value {
	return valueAt(m.leaf.reflected, unsafe.Pointer(&m.original))
}

// fingerprint stands in for comparing maps, since reflection allocates to look a key up.
func (c *Copy) fingerprint(l *leaf, e entries) (sum uint64) {
	for i := range e.count {
		key, value := c.arenas.entry(l, e, i)
		sum += Finish(String(String(0, l.key.bytes(key, 1)), l.elem.bytes(value, 1)))
	}
	return sum
}

func (c *Copy) sameArray(a savedArray) bool {
	return a.elem.bytes(a.first, a.count) == a.elem.bytes(c.arenas.address(a.contents), a.count)
}

func (c *Copy) sameMap(m *savedMap) bool {
	if m.live().Len() != m.count {
		return false
	}
	now := c.arenas.read(m.leaf, m.live())
	defer c.arenas.drop(now)
	return c.fingerprint(m.leaf, now) == m.fingerprint
}

// Equal reports whether the value at p is the saved one, with the same pointers to the same contents.
func (c *Copy) Equal(p unsafe.Pointer) bool {
	same := c.root != nil && c.sameArray(savedArray{region{c.root, p, 1}, c.value})
	for i := 0; same && i < len(c.arrays); i++ {
		same = c.sameArray(c.arrays[i])
	}
	for i := 0; same && i < len(c.maps); i++ {
		same = c.sameMap(&c.maps[i])
	}
	return same
}

// Restore writes the saved value to p, and gives all that it leads to the saved contents. Memory
// that has not changed is only read, so other goroutines may share what is constant.
func (c *Copy) Restore(p unsafe.Pointer) {
	if c.root == nil {
		return
	}
	c.restoreArray(savedArray{region{c.root, p, 1}, c.value})
	for _, a := range c.arrays {
		c.restoreArray(a)
	}
	for i := range c.maps {
		if m := &c.maps[i]; !c.sameMap(m) {
			live := m.live()
			live.Clear()
			for j := range m.count {
				key, value := c.arenas.entry(m.leaf, m.entries, j)
				live.SetMapIndex(valueAt(m.leaf.key.reflected, key), valueAt(m.leaf.elem.reflected, value))
			}
		}
	}
}

func (c *Copy) restoreArray(a savedArray) {
	if !c.sameArray(a) {
		a.elem.assign(a.first, c.arenas.address(a.contents), a.count)
	}
}

// Bytes returns the size of what is saved.
func (c *Copy) Bytes() (n int) {
	for _, a := range c.arenas {
		n += a.len * int(a.elem.size)
	}
	return n
}
