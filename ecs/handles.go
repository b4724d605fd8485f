package ecs

import (
	"fmt"
	"slices"
	"unsafe"
)

// Reader gives read access to components of type T, by batch or by entity.
// What it returns must not be written to: no change reader would hear of it.
type Reader[T any] struct{ t *Type }

// Writer gives write access to components of type T. Asking it for something
// writable marks those rows as changed, whether or not they are then written.
type Writer[T any] struct{ Reader[T] }

// Store is a [Writer] that can also add, remove, enable and disable components.
// It needs the whole world, so parallel systems queue such changes on [Commands].
type Store[T any] struct{ Writer[T] }

// Read returns a handle for reading T. If the scope is a query, the query now requires T.
func Read[T any](s Scope) Reader[T] {
	b := s.bind()
	t := TypeOf[T](b.world)
	b.use(t, false)
	return Reader[T]{t}
}

// Write returns a handle for writing T. If the scope is a query, the query now requires T.
func Write[T any](s Scope) Writer[T] {
	b := s.bind()
	t := TypeOf[T](b.world)
	b.use(t, true)
	return Writer[T]{Reader[T]{t}}
}

// Component returns the handle with full access to T. It is cheap enough to make
// for a single call; keep it where it is used for every entity.
func Component[T any](w *World) Store[T] { return Store[T]{Writer[T]{Reader[T]{TypeOf[T](w)}}} }

func (r Reader[T]) componentType() *Type { return r.t }

// Of returns the components of a batch, or nil if its entities have none.
func (r Reader[T]) Of(b Batch) []T {
	c := r.t.columnIn(b.table.id)
	if c == nil {
		return nil
	}
	return unsafe.Slice((*T)(c.data), b.hi)[b.lo:]
}

// Peek returns e's component in place, or nil if it has none. The pointer is
// valid until the next structural change.
func (r Reader[T]) Peek(e Entity) *T { return (*T)(r.t.address(e)) }

// Get returns a copy of e's component, and whether it has one.
func (r Reader[T]) Get(e Entity) (value T, ok bool) {
	if p := (*T)(r.t.address(e)); p != nil {
		return *p, true
	}
	return value, false
}

// MustGet returns a copy of e's component, and panics with what e does have if it has none.
func (r Reader[T]) MustGet(e Entity) T {
	p := r.Peek(e)
	if p == nil {
		panic(r.t.missing(e))
	}
	return *p
}

// Has reports whether e has the component.
func (r Reader[T]) Has(e Entity) bool { return r.t.Has(e) }

// Enabled reports whether e has the component and it has not been disabled.
func (r Reader[T]) Enabled(e Entity) bool { return r.t.Enabled(e) }

// InParents returns the nearest entity at or above e that has the component, or the zero Entity.
func (r Reader[T]) InParents(e Entity) Entity {
	for !e.IsZero() && !r.Has(e) {
		e = r.t.world.Parent(e)
	}
	return e
}

// InChildren returns the first entity at or below e, depth first, that has the component, or the zero Entity.
func (r Reader[T]) InChildren(e Entity) Entity {
	if r.Has(e) {
		return e
	}
	for descendant := range r.t.world.Descendants(e) {
		if r.Has(descendant) {
			return descendant
		}
	}
	return Entity{}
}

// Of returns the components of a batch and marks them all, or returns nil if
// its entities have none. To write only some, use Reader.Of and At.
func (w Writer[T]) Of(b Batch) []T {
	c := w.t.columnIn(b.table.id)
	if c == nil {
		return nil
	}
	c.touchRange(b.lo, b.hi)
	return unsafe.Slice((*T)(c.data), b.hi)[b.lo:]
}

// At marks and returns the component of the batch's i-th entity, which must have one.
func (w Writer[T]) At(b Batch, i int) *T {
	e, c := b.Entities()[i], w.t.columnIn(b.table.id)
	if c == nil {
		panic(w.t.missing(e))
	}
	c.touch(b.lo + i)
	return (*T)(c.at(b.lo + i))
}

// Edit marks and returns e's component, or returns nil if it has none. Write
// through the pointer straight away: a later write would go unmarked.
func (w Writer[T]) Edit(e Entity) *T { return (*T)(w.t.markedAddress(e)) }

// Add gives e the component. It returns false, and changes nothing, if e already has one or is dead.
func (s Store[T]) Add(e Entity, value T) bool { return s.put(e, value, false) }

// Set gives e the component or replaces the one it has. It returns false if e is dead.
func (s Store[T]) Set(e Entity, value T) bool { return s.put(e, value, true) }

func (s Store[T]) put(e Entity, value T, replace bool) bool {
	p := s.t.slot(e, replace)
	if p == nil {
		return false
	}
	*(*T)(p) = value
	s.t.world.settle()
	return true
}

// Remove takes the component from e, and reports whether it was there.
func (s Store[T]) Remove(e Entity) bool { return s.t.Remove(e) }

// SetEnabled switches e's component on or off without moving data. Queries that
// use [WithEnabled], as the bridges do, leave out an entity whose component is off.
// It reports whether e has the component.
func (s Store[T]) SetEnabled(e Entity, enabled bool) bool { return s.t.SetEnabled(e, enabled) }

// missing explains why e has no component of this type.
func (t *Type) missing(e Entity) string {
	w := t.world
	switch {
	case e.world != w.id && !e.IsZero():
		return fmt.Sprintf("ecs: %v has no %v here: it belongs to another world", e, t)
	case w.readable(e) == nil:
		return fmt.Sprintf("ecs: %v has no %v: it is not alive; check Alive first, or use Get", e, t)
	}
	return fmt.Sprintf("ecs: %s has no %v, only %v; add one, or use Get", w.Describe(e), t, slices.Collect(w.Types(e)))
}
