package deep

import (
	"reflect"
	"slices"
	"unsafe"
)

// Walker follows the pointers of one world's values. The zero value is ready. It is for serial code.
type Walker struct {
	owners  []func(pointer any) bool
	visited map[region]uint64 // with the hash, once that is known
	trail   []region          // the keys of visited, which is slow to clear once it has been large
	scratch arenas
	sorted  []keyed
	inKey   bool // a key of a map is being hashed
}

// StopAt keeps the walker from following the pointers for which owns reports true,
// because what they point to is saved and hashed by itself.
func (w *Walker) StopAt(owns func(pointer any) bool) { w.owners = append(w.owners, owns) }

func (w *Walker) stops(elem reflect.Type, p unsafe.Pointer) bool {
	return slices.ContainsFunc(w.owners, func(owns func(any) bool) bool { return owns(reflect.NewAt(elem, p).Interface()) })
}

// leads reports whether there is anything to walk behind a pointer, slice or map.
func (w *Walker) leads(l *leaf, r region) bool {
	return r.first != nil && r.count > 0 && (l.kind != reflect.Pointer || !w.stops(l.elem.reflected, r.first))
}

// visit reports whether r is new to this walk, and otherwise what was noted for it.
func (w *Walker) visit(r region) (sum uint64, isNew bool) {
	if sum, seen := w.visited[r]; seen {
		return sum, false
	}
	if w.visited == nil {
		w.visited = map[region]uint64{}
	}
	w.visited[r], w.trail = 0, append(w.trail, r)
	return 0, true
}

// forget undoes the visits after the first so many.
func (w *Walker) forget(kept int) {
	for _, r := range w.trail[kept:] {
		delete(w.visited, r)
	}
	w.trail = slices.Delete(w.trail, kept, len(w.trail))
}
