package box2d

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/internal/storage"
)

// table maps the bridge's dense ids to records. Misuse panics, which Apply
// returns as an error before the port can destroy anything twice.
type table[ID ~uint32, Record any] struct {
	storage.Array[*Record]
	replaced *undo.List[slot[ID, Record], struct{}] // since the newest saved state, if there is one
}

type slot[ID, Record any] struct {
	id     ID
	record *Record
}

func (t *table[ID, Record]) has(id ID) bool { return t.Get(uint32(id)) != nil }

func (t *table[ID, Record]) get(id ID) *Record {
	record := t.Get(uint32(id))
	if record == nil {
		panic(fmt.Sprintf("%T %d does not exist", id, id))
	}
	return record
}

func (t *table[ID, Record]) add(id ID, record *Record) {
	if id == 0 || t.has(id) {
		panic(fmt.Sprintf("%T %d is not free", id, id))
	}
	t.set(id, record)
}

func (t *table[ID, Record]) set(id ID, record *Record) {
	at := t.Make(uint32(id))
	if t.replaced != nil {
		t.replaced.Add(slot[ID, Record]{id, *at})
	}
	*at = record
}

func (t *table[ID, Record]) putBack(replaced *undo.List[slot[ID, Record], struct{}]) {
	for was := range replaced.Backward {
		*t.Make(uint32(was.id)) = was.record
	}
}

func (t *table[ID, Record]) take(id ID) *Record {
	record := t.get(id)
	t.set(id, nil)
	return record
}

// all yields the records in order of id.
func (t *table[ID, Record]) all(yield func(*Record) bool) {
	for id := range uint32(len(t.Pages) * storage.PageLen) {
		if record := t.Get(id); record != nil && !yield(record) {
			return
		}
	}
}
