package schedule

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// touch notes that an entity's data or place may change.
func (p *Processor[D]) touch(e ecs.Entity) {
	if p.log != nil || p.unreported != nil {
		p.mark(uint32(e.Index()))
	}
}

func (p *Processor[D]) mark(index uint32) {
	p.marking.Lock() // the workers of a Spread may ask for data
	p.log.Mark(index)
	p.unreported.Mark(index)
	p.marking.Unlock()
}

// placeOf returns the position of the entity with an index, plus 1.
func (p *Processor[D]) placeOf(index uint32) int32 {
	if int(index) < len(p.places) {
		return p.places[index]
	}
	return 0
}

func (p *Processor[D]) report(ledger plumbing.Ledger[ecs.Entity]) {
	if p.unreported == nil {
		p.unreported = new(history.Dirty)
		for _, e := range p.entities {
			p.unreported.Mark(uint32(e.Index()))
		}
	}
	for index := range p.unreported.Drain {
		if place := p.placeOf(index); place > 0 {
			ledger.Put(p.name, p.entities[place-1], &p.data[place-1])
		} else {
			ledger.Drop(p.name, int(index))
		}
	}
}

func (p *Processor[D]) withdraw(ledger plumbing.Ledger[ecs.Entity]) {
	if p.unreported == nil {
		return
	}
	for _, e := range p.entities {
		p.unreported.Mark(uint32(e.Index()))
	}
	for index := range p.unreported.Drain {
		ledger.Drop(p.name, int(index))
	}
	p.unreported = nil
}

// savedData is what a processor has for one entity index.
type savedData[D any] struct {
	entity ecs.Entity
	place  int32 // as in places
	data   D
	deep   *deep.Copy // instead of data, if D has pointers
}

type processorPast[D any] struct {
	*Processor[D]
	walker  *deep.Walker
	typ     *deep.Type
	lengths history.Ring[int]
}

func (p *Processor[D]) newHistory(depth int, walker *deep.Walker) history.Owner {
	p.log = history.NewLog[savedData[D]](depth)
	for _, e := range p.entities {
		p.touch(e)
	}
	return history.Owners{
		&processorPast[D]{p, walker, deep.For[D](), history.NewRing[int](depth)},
		history.List(depth, &p.notices), history.Value(depth, &p.done), // left by a callback's panic
	}
}

func (p *processorPast[D]) Save() history.Counts {
	*p.lengths.Push() = len(p.entities)
	return p.log.Save(func(index uint32, into *savedData[D]) {
		if into.place = p.placeOf(index); into.place == 0 {
			return
		}
		into.entity = p.entities[into.place-1]
		if p.typ.Flat() {
			into.data = p.data[into.place-1]
			return
		}
		if into.deep == nil {
			into.deep = new(deep.Copy)
		}
		p.walker.Save(into.deep, p.typ, unsafe.Pointer(&p.data[into.place-1]))
	})
}

func (p *processorPast[D]) Restore(back int) history.Counts {
	length := *p.lengths.Pop(back)
	p.entities, p.data = resized(p.entities, length), resized(p.data, length)
	for _, index := range p.log.Rewind(back) {
		saved := p.log.Saved(index)
		p.unreported.Mark(index)
		if p.places[index] = saved.place; saved.place == 0 {
			continue
		}
		if p.entities[saved.place-1] = saved.entity; p.typ.Flat() {
			p.data[saved.place-1] = saved.data
		} else {
			saved.deep.Restore(unsafe.Pointer(&p.data[saved.place-1]))
		}
	}
	return p.log.Restored()
}

func (p *processorPast[D]) Close() { p.log = nil }

func resized[T any](s []T, n int) []T {
	if n < len(s) {
		return slices.Delete(s, n, len(s))
	}
	return slices.Grow(s, n-len(s))[:n]
}
