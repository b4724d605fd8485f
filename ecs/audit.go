package ecs

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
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

// extent is where one scalar field lies. Padding is left out, as copies need not keep it.
type extent struct {
	name     string
	from, to uintptr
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

func extents(t reflect.Type, name string, offset uintptr) (all []extent) {
	switch {
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); field.Name != "_" {
				all = append(all, extents(field.Type, name+"."+field.Name, offset+field.Offset)...)
			}
		}
	case t.Kind() == reflect.Array && t.Elem().Kind() >= reflect.Array:
		for i := range t.Len() {
			all = append(all, extents(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*t.Elem().Size())...)
		}
	default:
		all = []extent{{name, offset, offset + t.Size()}}
	}
	return all
}

// pair returns the bytes of the batch's i-th component, and those of its copy.
func (s *shadow) pair(b Batch, i int) (live, copied []byte) {
	size, index := int(s.typ.size), b.Entities()[i].Index()
	s.values = lengthened(s.values, (index+1)*size)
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
			field := s.differingField(s.pair(batch, i))
			if field == "" {
				continue
			}
			s.typ.columns[batch.table.id].touch(batch.lo + i)
			if first == nil {
				first = fmt.Errorf("%s: %s was written without being marked; write through a Writer, and keep no pointer or slice from it",
					s.typ.world.Describe(e), field)
			}
		}
	}
	s.copyMarked()
	return first
}

func (s *shadow) differingField(live, copied []byte) string {
	for _, f := range s.fields {
		if !bytes.Equal(live[f.from:f.to], copied[f.from:f.to]) {
			return f.name
		}
	}
	return ""
}
