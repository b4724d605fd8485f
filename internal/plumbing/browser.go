package plumbing

import (
	"iter"
	"reflect"
)

// Browser lists what a world holds, for tools. It keeps no state and leaves no trace.
// A step is 1 for forwards and -1 for backwards, and the zero Entity stands for none.
type Browser[Entity any] interface {
	// ComponentTypes returns how many types the world has met, and ComponentType one of them.
	ComponentTypes() int
	ComponentType(i int) reflect.Type
	// Resources yields the resources in place, in no order.
	Resources() iter.Seq[reflect.Value]

	// At returns the live entity with an index.
	At(index int) Entity
	// Seek is At, or else the nearest live entity beyond the index.
	Seek(index, step int) Entity
	// SeekRoot is Seek for the entities that have no parent.
	SeekRoot(index, step int) Entity
	// Child returns the first child of a live entity, or going backwards the last.
	Child(e Entity, step int) Entity
	// Sibling returns the child that comes after or before a live one.
	Sibling(e Entity, step int) Entity
}
