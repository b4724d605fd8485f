package ecs

import (
	"math/bits"
	"sync/atomic"
)

// nameIndex finds entities by name, in a world that is searched often enough to repay it.
// It is brought up to date only by Deliver, so searches write nothing and may run in parallel.
// They check what it says, and look through the rows that have been marked since.
type nameIndex struct {
	compared atomic.Int64 // names, by searches, since the index was last dropped
	named    *Query
	changes  *Changes // nil while there is no index

	heaps  map[Name][]Entity // with the oldest on top
	places map[Entity]namePlace
	peak   int // of len(places)
}

type namePlace struct {
	name Name
	at   int
}

// searchesPerIndex is about how many searches of all the names cost as much as indexing them.
const searchesPerIndex = 32

func (x *nameIndex) update(w *World) {
	if w.deferring() { // a loop may yet write the rows that it has marked
		return
	}
	if x.changes == nil {
		if x.compared.Load() < searchesPerIndex*int64(max(w.alive, 64)) {
			return
		}
		x.start(w)
	}
	for change, batch := range x.changes.Drain() {
		for _, e := range batch.Entities() {
			if x.remove(e); change != Removed {
				x.add(e, Name(w.Name(e)))
			}
		}
	}
	if x.peak = max(x.peak, len(x.places)); x.peak > 4*len(x.places)+1024 { // maps never shrink
		x.changes.Close()
		x.changes, x.heaps, x.places, x.peak = nil, nil, nil, 0
		x.compared.Store(0)
	}
}

func (x *nameIndex) start(w *World) {
	if x.named == nil {
		x.named = NewQuery(w)
		x.named.IncludeInactive()
		Read[Name](x.named)
	}
	x.changes, x.heaps, x.places = x.named.Changes(), map[Name][]Entity{}, map[Entity]namePlace{}
}

func (x *nameIndex) add(e Entity, name Name) {
	x.heaps[name] = append(x.heaps[name], e)
	x.sift(name, len(x.heaps[name])-1, e)
}

func (x *nameIndex) remove(e Entity) {
	place, known := x.places[e]
	if !known {
		return
	}
	delete(x.places, e)
	heap := x.heaps[place.name]
	last := len(heap) - 1
	if x.heaps[place.name] = heap[:last]; last == 0 {
		delete(x.heaps, place.name)
	} else if place.at < last {
		x.sift(place.name, place.at, heap[last])
	}
}

// sift puts e in a heap, starting from a vacant place.
func (x *nameIndex) sift(name Name, at int, e Entity) {
	heap := x.heaps[name]
	for {
		next := 2*at + 1
		if next+1 < len(heap) && heap[next+1].serial < heap[next].serial {
			next++
		}
		if parent := (at - 1) / 2; at > 0 && e.serial < heap[parent].serial {
			next = parent
		} else if next >= len(heap) || e.serial < heap[next].serial {
			break
		}
		heap[at], x.places[heap[next]], at = heap[next], namePlace{name, at}, next
	}
	heap[at], x.places[e] = e, namePlace{name, at}
}

// search visits the entities with a name, some of them twice. If visit returns false, it may leave out younger ones.
func (x *nameIndex) search(w *World, name Name, visit func(Entity) bool) {
	x.descend(w, name, x.heaps[name], 0, visit)
	if x.changes == nil || w.deferring() {
		for id, c := range w.names.columns {
			if t := w.tables[id]; c != nil && (x.changes == nil || t.nursery > 0) { // no reader follows a nursery
				x.compare(w, name, t, 0, len(t.entities), visit)
			}
		}
	}
	if x.changes == nil {
		return
	}
	for m, word := range x.changes.dirtyWords {
		if dirty := m.dirty[word]; dirty != 0 {
			x.compare(w, name, m.table, word<<6+bits.TrailingZeros64(dirty), word<<6+bits.Len64(dirty), visit)
		}
	}
}

func (x *nameIndex) descend(w *World, name Name, heap []Entity, at int, visit func(Entity) bool) {
	if at >= len(heap) {
		return
	}
	x.compared.Add(1)
	if now, has := (Reader[Name]{w.names}).Get(heap[at]); !has || now != name || !w.Alive(heap[at]) || visit(heap[at]) {
		x.descend(w, name, heap, 2*at+1, visit)
		x.descend(w, name, heap, 2*at+2, visit)
	}
}

func (x *nameIndex) compare(w *World, name Name, t *table, lo, hi int, visit func(Entity) bool) {
	x.compared.Add(int64(hi - lo))
	c := w.names.columns[t.id]
	for row := lo; row < hi; row++ {
		if *(*Name)(c.at(row)) == name && w.Alive(t.entities[row]) {
			visit(t.entities[row])
		}
	}
}
