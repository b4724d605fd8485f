package ecs

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
)

const sampleRows = 32

// writeSample keeps what some rows of one type held when they were first marked.
// It takes one row in each stride, and doubles the stride whenever it is full.
type writeSample struct {
	typ    *Type
	fields []extent     // nil if the type cannot be compared by its bytes
	skip   atomic.Int64 // the stride less 1, which is a mask

	lock   sync.Mutex // the workers of a Spread all offer rows
	rows   []sampledRow
	before []byte // only ever compared, so pointers in it need not be live
}

type sampledRow struct {
	entity  Entity
	place   int // the row in its archetype, plus the probe's phase
	toggled bool
}

func (s *writeSample) prepare(t *Type) {
	s.typ = t
	if t.size > 0 && !t.derived && deep.SelfContained(t.reflected) {
		s.fields = extents(t.reflected, "", 0)
		s.rows, s.before = make([]sampledRow, 0, sampleRows), make([]byte, sampleRows*t.size)
	}
}

func (s *writeSample) reset() {
	s.rows = s.rows[:0]
	s.skip.Store(0)
}

func (s *writeSample) offer(t *table, c *column, lo, hi, offset int) {
	for place := lo + offset; ; place++ {
		skip := int(s.skip.Load())
		if place = (place + skip) &^ skip; place-offset >= hi {
			return
		}
		s.keep(t.entities[place-offset], place, c.at(place-offset))
	}
}

func (s *writeSample) keep(e Entity, place int, value unsafe.Pointer) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.indexOf(e) >= 0 {
		return
	}
	if len(s.rows) == sampleRows {
		s.thin()
	}
	if len(s.rows) < sampleRows && place&int(s.skip.Load()) == 0 {
		copy(s.saved(len(s.rows)), unsafe.Slice((*byte)(value), s.typ.size))
		s.rows = append(s.rows, sampledRow{entity: e, place: place})
	}
}

// thin doubles the stride, unless no row would go: many archetypes share a row number.
func (s *writeSample) thin() {
	skip, kept := int(s.skip.Load())<<1|1, 0
	if !slices.ContainsFunc(s.rows, func(row sampledRow) bool { return row.place != s.rows[0].place }) {
		return
	}
	for i, row := range s.rows {
		if row.place&skip == 0 {
			s.rows[kept] = row
			copy(s.saved(kept), s.saved(i))
			kept++
		}
	}
	s.rows = s.rows[:kept]
	s.skip.Store(int64(skip))
}

func (s *writeSample) saved(i int) []byte { return s.before[i*int(s.typ.size):][:s.typ.size] }

func (s *writeSample) indexOf(e Entity) int {
	return slices.IndexFunc(s.rows, func(row sampledRow) bool { return row.entity == e })
}

func (s *writeSample) noteToggled(e Entity) {
	if i := s.indexOf(e); i >= 0 {
		s.rows[i].toggled = true
	}
}

func (s *writeSample) take() (marked, unchanged int) {
	stride := int(s.skip.Load()) + 1
	marked = len(s.rows) * stride
	for i, row := range s.rows {
		c, at := s.typ.find(row.entity)
		if c != nil && !row.toggled && firstDifference(s.fields, unsafe.Slice((*byte)(c.at(at)), s.typ.size), s.saved(i)) < 0 {
			unchanged += stride
		}
	}
	if len(s.rows) > 0 || stride > 1 {
		s.reset()
	}
	return marked, unchanged
}
