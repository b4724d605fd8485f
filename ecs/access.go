package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// access is the [Scope] of a system, and its [plumbing.Access].
type access struct {
	world    *World
	uses     []use
	commands Commands
	closers  []func()
	inboxes  []interface{ skip() }
	sends    bool
	observer bool
	sealed   bool
	counting bool
	visited  atomic.Int64 // the workers of a Spread may run queries too
	queries  plumbing.QueryTally
}

type usage struct {
	typ      reflect.Type
	resource bool
}

type use struct {
	usage
	write bool
}

func (a *access) bind() binding { return binding{world: a.world, access: a} }

func (a *access) use(u usage, write bool) {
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
func (a *access) own(release func()) {
	if a != nil {
		a.closers = append(a.closers, release)
	}
}

func (a *access) Seal() { a.sealed = true }

func (a *access) Observe() { a.observer = true }

func (a *access) Skip() {
	for _, inbox := range a.inboxes {
		inbox.skip()
	}
}

func (a *access) SetFrozen(frozen bool) { a.commands.frozen = frozen }

func (a *access) Writes(component reflect.Type) bool {
	return slices.Contains(a.uses, use{usage{typ: component}, true})
}

func (a *access) WritesNothing() bool {
	return !a.sends && !slices.ContainsFunc(a.uses, func(u use) bool { return u.write })
}

func (a *access) Queued() bool { return a.commands.queued() }

func (a *access) TakeVisited() int {
	a.counting = true
	return int(a.visited.Swap(0))
}

func (a *access) Queries() *plumbing.QueryTally { return &a.queries }

func (a *access) visit(rows int) {
	if a != nil && a.counting {
		a.visited.Add(int64(rows))
	}
}

func (a *access) Conflicts(other plumbing.Access) bool {
	for _, mine := range a.uses {
		for _, theirs := range other.(*access).uses {
			if mine.usage == theirs.usage && (mine.write || theirs.write) {
				return true
			}
		}
	}
	return false
}

func (a *access) Close() {
	for _, release := range a.closers {
		release()
	}
	a.closers = nil
	a.world.systems = slices.DeleteFunc(a.world.systems, func(other *access) bool { return other == a })
}
