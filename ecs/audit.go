package ecs

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// auditor is the debug mode that catches writes which no change reader would
// hear of: through a [Reader], or through a slice or pointer kept from earlier.
// It holds a copy of every component and compares them all on each check. It
// does not follow pointers, slices or maps inside components.
type auditor struct {
	world  *World
	copies []*shadow // by type id
}

// shadow is an auditor's copy of all components of one type.
type shadow struct {
	typ    *Type
	all    *Query
	marked *Changes
	fields []extent
	values []byte // by entity index; only ever compared, so pointers in it need not be live
}

func newAuditor(w *World) *auditor {
	a := &auditor{world: w}
	_ = a.Check() // with no copies yet, nothing can differ
	return a
}

func (a *auditor) Check() error {
	for _, t := range a.world.types[len(a.copies):] {
		q := t.everywhere()
		a.copies = append(a.copies, &shadow{typ: t, all: q, marked: q.Changes(), fields: extents(t.reflected, t.String(), 0)})
	}
	var errs []error
	for _, s := range a.copies {
		s.copyMarked()
		errs = append(errs, s.compare())
	}
	return errors.Join(errs...)
}

func (a *auditor) Close() {
	for _, s := range a.copies {
		s.marked.Close()
	}
	a.copies = nil
}

// pair returns the bytes of the batch's i-th component, and those of its copy.
func (s *shadow) pair(b Batch, i int) (live, copied []byte) {
	size, index := int(s.typ.size), b.Entities()[i].Index()
	s.values = storage.Lengthened(s.values, (index+1)*size)
	return unsafe.Slice((*byte)(s.typ.columns[b.table.id].at(b.lo+i)), size), s.values[index*size:][:size]
}

func (s *shadow) copyMarked() {
	for change, batch := range s.marked.Drain() {
		for i := 0; change != Removed && i < batch.Len(); i++ {
			live, copied := s.pair(batch, i)
			copy(copied, live)
		}
	}
}

func (s *shadow) compare() (first error) {
	for batch := range s.all.Batches() {
		for i, e := range batch.Entities() {
			live, copied := s.pair(batch, i)
			field := firstDifference(s.fields, live, copied)
			if field < 0 {
				continue
			}
			s.typ.columns[batch.table.id].touch(batch.lo + i)
			if first == nil {
				first = fmt.Errorf("%s: %s was written without being marked; write through a Writer, and keep no pointer or slice from it",
					s.typ.world.Describe(e), s.fields[field].name)
			}
		}
	}
	s.copyMarked()
	return first
}
