package ecs

import (
	"reflect"
	"unsafe"

	"github.com/tandem2d/tandem/internal/history"
)

// outline is what an entity has besides components. Errors show the names of its fields.
type outline struct {
	Active                  bool
	Parent, PreviousSibling Entity
	Tags                    []string
}

// outlines is the ledger's account of them, which also says which entities count.
type outlines struct {
	*account
	members *Changes
	dirty   history.Dirty
	scratch outline
}

// touch says that the links, tags or active flag at an entity index may have changed.
func (h *hashing) touch(index uint32) {
	if h.ledger != nil {
		h.ledger.outlines.dirty.Mark(index)
	}
}

func (o *outlines) start(l *ledger) {
	q := NewQuery(l.world)
	q.IncludeInactive()
	Without[Unhashed](q)
	o.account, o.members = l.open("", reflect.TypeFor[outline]()), q.Membership()
}

func (o *outlines) update(l *ledger) {
	for change, batch := range o.members.Drain() {
		for _, e := range batch.Entities() {
			if change == Removed {
				l.drop(o.account, e.index)
				l.count(e.index, 0)
			} else {
				l.count(e.index, e.serial)
				o.dirty.Mark(e.index)
			}
		}
	}
	w := l.world
	for index := range o.dirty.Drain {
		if e := (Entity{l.counted.Get(index), index, w.id}); !e.IsZero() {
			links := w.hierarchy.at(index)
			o.scratch = outline{w.Active(e), w.entityAt(links.parent), w.entityAt(links.previous), w.tags.ofEntity[index]}
			l.put(o.account, e, unsafe.Pointer(&o.scratch), false)
		}
	}
}
