package schedule

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// State returns a new T, zero at first, for what a system remembers from one run to the next.
// Unlike a variable in its closure, it is restored with the world and is part of the state hash.
// Unlike a resource it is the system's alone, so it keeps no other from running beside it.
func State[T any](s *Setup) *T {
	kept := &state[T]{name: s.system.nameFor(reflect.TypeFor[T]())}
	s.system.kept = append(s.system.kept, kept)
	return &kept.value
}

// kept is a part of a system that lasts between its runs.
type kept interface {
	newHistory(depth int, walker *deep.Walker) history.Owner
	// report tells the ledger what may have changed, and withdraw takes all of it back.
	report(plumbing.Ledger[ecs.Entity])
	withdraw(plumbing.Ledger[ecs.Entity])
}

// nameFor returns how the next part is known to the hash and to errors.
func (s *system) nameFor(t reflect.Type) string {
	name := t.String()
	if t.Name() != "" {
		name = name[strings.Index(name, ".")+1:]
	}
	if len(s.kept) > 0 {
		return fmt.Sprintf("part %d of system %q: %s", len(s.kept)+1, s.Name, name)
	}
	return fmt.Sprintf("system %q: %s", s.Name, name)
}

type state[T any] struct {
	name  string
	value T
}

func (s *state[T]) report(ledger plumbing.Ledger[ecs.Entity]) {
	ledger.Put(s.name, ecs.Entity{}, &s.value)
}

func (s *state[T]) withdraw(ledger plumbing.Ledger[ecs.Entity]) { ledger.Drop(s.name, 0) }

func (s *state[T]) newHistory(depth int, walker *deep.Walker) history.Owner {
	return &statePast[T]{&s.value, walker, history.NewRing[deep.Copy](depth)}
}

type statePast[T any] struct {
	value  *T
	walker *deep.Walker
	copies history.Ring[deep.Copy]
}

func (p *statePast[T]) Save() history.Counts {
	saved := p.copies.Push()
	deep.Save(p.walker, saved, p.value)
	return history.Counts{Visited: 1, Copied: 1, Bytes: saved.Bytes()}
}

func (p *statePast[T]) Restore(back int) history.Counts {
	saved := p.copies.Pop(back)
	saved.Restore(unsafe.Pointer(p.value))
	return history.Counts{Visited: 1, Copied: 1, Bytes: saved.Bytes()}
}

func (p *statePast[T]) Close() {}
