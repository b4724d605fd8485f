package ecs

import (
	"cmp"
	"fmt"
)

// Entity names one thing in one world. It is a comparable value, and the zero
// Entity names nothing. A handle is never issued twice, so once its entity is
// destroyed it stays dead.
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

// record says where the entity with a given index lives.
type record struct {
	serial uint64 // 0 while the index is free; has dyingBit from Destroy until the row is reclaimed
	table  uint32
	row    uint32
}

const dyingBit = 1 << 63

// live returns e's record, or nil unless e is a live entity of w.
func (w *World) live(e Entity) *record {
	if e.world == w.id && int(e.index) < len(w.records) {
		if r := &w.records[e.index]; r.serial == e.serial {
			return r
		}
	}
	return nil
}

// readable is live, except that hooks also see entities that are being destroyed.
func (w *World) readable(e Entity) *record {
	if e.world == w.id && int(e.index) < len(w.records) {
		if r := &w.records[e.index]; r.serial&^w.overlooked == e.serial {
			return r
		}
	}
	return nil
}

// changeable is live for calls that change e. They tolerate a dead entity,
// which any game meets, but not one of another world, which is a bug.
func (w *World) changeable(e Entity) *record {
	if w.concurrent {
		panic(fmt.Sprintf("ecs: %v was changed through the world from parallel code; queue the change on the system's Commands", e))
	}
	r := w.live(e)
	if r == nil && e.world != w.id && !e.IsZero() {
		panic(fmt.Sprintf("ecs: %v belongs to another world; use it with the world that spawned it", e))
	}
	return r
}

func (w *World) entityAt(index uint32) Entity {
	if index == 0 {
		return Entity{}
	}
	return Entity{w.records[index].serial &^ dyingBit, index, w.id}
}

func (w *World) dying(index uint32) bool { return w.records[index].serial&dyingBit != 0 }

// issue makes a new entity and gives it the next row of t, whose components the caller must fill.
func (w *World) issue(t *table) Entity {
	w.spawned++
	w.alive++
	r := record{w.spawned, t.id, uint32(len(t.entities))}
	e := Entity{serial: w.spawned, world: w.id}
	if n := len(w.free); n > 0 {
		e.index, w.free = w.free[n-1], w.free[:n-1]
		w.records[e.index] = r
	} else {
		e.index = uint32(len(w.records))
		w.records = append(w.records, r)
	}
	t.push(e)
	return e
}

// issueMany is issue n times.
func (w *World) issueMany(t *table, n int) {
	t.reserve(n)
	first, fresh, reused := len(t.entities), len(w.records), min(n, len(w.free))
	t.entities, w.records = t.entities[:first+n], grown(w.records, n-reused)
	entities, records, free := t.entities[first:], w.records, w.free[len(w.free)-reused:]
	serial, world, table := w.spawned, w.id, t.id
	for i := range entities {
		index := uint32(fresh + i - reused)
		if i < len(free) {
			index = free[len(free)-1-i]
		}
		serial++
		entities[i], records[index] = Entity{serial, index, world}, record{serial, table, uint32(first + i)}
	}
	w.spawned, w.alive, w.free = serial, w.alive+n, w.free[:len(w.free)-reused]
}
