package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
)

// Scope is what handles are made from: a [World], a [Query], or the [Access] of
// a system, which thereby learns what the system touches.
type Scope interface{ bind() binding }

type binding struct {
	world    *World
	access   *Access // nil outside a system
	query    *Query
	optional bool
}

func (b binding) bind() binding { return b }

func (w *World) bind() binding { return binding{world: w} }

func (b binding) use(t *Type, write bool) {
	b.access.use(usage{typ: t.reflected}, write)
	if b.query != nil {
		b.query.narrow().columns.add(t)
		if !b.optional {
			b.query.required.add(t)
		}
	}
}

// Access is a [Scope] that records the components and resources for which
// handles are made from it. A scheduler gives each system one, and runs side by
// side only those that do not conflict.
type Access struct {
	world    *World
	uses     []use
	commands Commands
	closers  []func()
	sealed   bool
	counting bool
	visited  atomic.Int64 // the workers of a Spread may run queries too
}

type usage struct {
	typ      reflect.Type
	resource bool
}

type use struct {
	usage
	write bool
}

// NewAccess returns an Access that has recorded nothing.
func NewAccess(w *World) *Access { return &Access{world: w} }

func (a *Access) bind() binding { return binding{world: a.world, access: a} }

func (a *Access) use(u usage, write bool) {
	if a == nil {
		return
	}
	i := slices.IndexFunc(a.uses, func(other use) bool { return other.usage == u })
	switch {
	case i >= 0 && (a.uses[i].write || !write):
	case a.sealed:
		panic(fmt.Sprintf("ecs: a system asked for %s while running; make its handles during its set-up", typeName(u.typ)))
	case i >= 0:
		a.uses[i].write = true
	default:
		a.uses = append(a.uses, use{u, write})
	}
}

// own arranges for Close to release something made from this scope.
func (a *Access) own(release func()) {
	if a != nil {
		a.closers = append(a.closers, release)
	}
}

// Commands returns the buffer that holds this scope's queued changes and sent events.
func (a *Access) Commands() *Commands { return &a.commands }

// Seal makes it a panic to ask for more access than has been recorded.
func (a *Access) Seal() { a.sealed = true }

// Writes reports whether a handle that can write t was made from this scope.
func (a *Access) Writes(t *Type) bool {
	return slices.Contains(a.uses, use{usage{typ: t.reflected}, true})
}

// TakeVisited returns how many rows the queries and change readers made from this
// scope have yielded since the last call. They are not counted until the first.
func (a *Access) TakeVisited() int {
	a.counting = true
	return int(a.visited.Swap(0))
}

func (a *Access) visit(rows int) {
	if a != nil && a.counting {
		a.visited.Add(int64(rows))
	}
}

// Conflicts reports whether one of a and b writes something that the other touches.
func (a *Access) Conflicts(b *Access) bool {
	for _, mine := range a.uses {
		for _, theirs := range b.uses {
			if mine.usage == theirs.usage && (mine.write || theirs.write) {
				return true
			}
		}
	}
	return false
}

// Close closes the change readers and inboxes made from this scope.
func (a *Access) Close() {
	for _, release := range a.closers {
		release()
	}
	a.closers = nil
}
