package ecs

import (
	"cmp"
	"fmt"

	"github.com/tandem2d/tandem/internal/storage"
)

// Entity names one thing in one world. It is a comparable value, and the zero
// Entity names nothing. A handle is never issued twice, so once its entity is
// destroyed it stays dead.
//
// The exception is when a frame goes back to an earlier state. That state's entities then live
// under their old handles. Handles issued since are dead, and will be issued again, perhaps
// for other entities: drop those that you keep outside the world.
type Entity struct {
	serial uint64 // how many entities the world had spawned, counting this one
	index  uint32
	world  uint32
}

// IsZero reports whether e is the zero Entity.
func (e Entity) IsZero() bool { return e.serial == 0 }

// Index returns a small number that no other live entity of the world has, for
// keeping per-entity data in a slice. A later entity may reuse it.
func (e Entity) Index() int { return int(e.index) }

// Serial returns e's place in its world's creation order, from 1.
func (e Entity) Serial() uint64 { return e.serial }

// Compare orders entities of one world by creation, oldest first.
func (e Entity) Compare(other Entity) int { return cmp.Compare(e.serial, other.serial) }

// String returns "entity 41". [View.Describe] adds the entity's name.
func (e Entity) String() string {
	if e.IsZero() {
		return "the zero entity"
	}
	return fmt.Sprintf("entity %d", e.serial)
}

// record says where the entity with a given index lives. It is zero while the index is free.
type record struct {
	serial uint64 // has dyingBit from Destroy until the row is reclaimed
	table  uint32
	row    uint32
}

const dyingBit = 1 << 63

// live returns e's record, or nil unless e is a live entity of w.
func (w *World) live(e Entity) *record {
	if r := w.records.At(e.index); r != nil && e.world == w.id && r.serial == e.serial {
		return r
	}
	return nil
}

// readable is live, except that hooks also see entities that are being destroyed.
func (w *World) readable(e Entity) *record {
	if r := w.records.At(e.index); r != nil && e.world == w.id && (r.serial^e.serial)&w.compared == 0 {
		return r
	}
	return nil
}

// changeable is live for calls that change e. The most frequent of them spell it out.
func (w *World) changeable(e Entity) *record {
	r := w.live(e)
	if r == nil || w.concurrent {
		w.refuse(e)
	}
	return r
}

// refuse tolerates a change to a dead entity, which any game meets, but not those that are bugs.
func (w *World) refuse(e Entity) {
	if w.concurrent {
		panic(fmt.Sprintf("ecs: %v was changed through the world from parallel code; queue the change on the system's Commands", e))
	}
	if e.world != w.id && !e.IsZero() {
		panic(fmt.Sprintf("ecs: %v belongs to another world; use it with the world that spawned it", e))
	}
}

func (w *World) entityAt(index uint32) Entity {
	if index == 0 {
		return Entity{}
	}
	return Entity{w.records.At(index).serial &^ dyingBit, index, w.id}
}

func (w *World) dying(index uint32) bool { return w.records.At(index).serial&dyingBit != 0 }

// issue makes a new entity and gives it the next row of t, whose components the caller must fill.
func (w *World) issue(t *table) Entity {
	w.spawned++
	w.alive++
	e := Entity{w.spawned, w.indices.Take(), w.id}
	*w.records.Make(e.index) = record{w.spawned, t.id, uint32(len(t.entities))}
	t.push(e)
	w.changed.Mark(e.index)
	return e
}

// issueMany is issue n times.
func (w *World) issueMany(t *table, n int) {
	t.reserve(n)
	row, serial, world, table := len(t.entities), w.spawned, w.id, t.id
	t.entities = t.entities[:row+n]
	for row < len(t.entities) {
		first, count := w.indices.TakeRun(len(t.entities) - row)
		entities, records := t.entities[row:][:count], w.records.MakeRun(first)[:count]
		for i := range entities {
			serial++
			entities[i], records[i] = Entity{serial, first + uint32(i), world}, record{serial, table, uint32(row + i)}
		}
		row += count
	}
	w.spawned, w.alive = serial, w.alive+n
	w.markEntities(t.entities[row-n:])
}

// adjacent returns how many of the first entities, from 1 up to limit, have indices that follow each other.
func adjacent(entities []Entity, limit int) int {
	n := 1
	for first := entities[0].index; n < min(len(entities), limit) && entities[n].index == first+uint32(n); {
		n++
	}
	return n
}

// redirect points the records of some entities at the rows of a table from first on.
func (w *World) redirect(entities []Entity, table uint32, first int) {
	for i := 0; i < len(entities); {
		at := entities[i].index / storage.PageLen
		for page := w.records.Pages[at][:]; i < len(entities) && entities[i].index/storage.PageLen == at; i++ {
			r := &page[entities[i].index%storage.PageLen]
			r.table, r.row = table, uint32(first+i)
		}
	}
}
