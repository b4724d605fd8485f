package history

import "github.com/tandem2d/tandem/internal/storage"

// Dirty is a set of small ids that costs what is in it. The zero value is empty.
type Dirty struct {
	marked []bool
	ids    []uint32
}

// Mark adds an id. A nil set ignores it.
func (d *Dirty) Mark(id uint32) {
	if d == nil {
		return
	}
	if int(id) >= len(d.marked) {
		d.marked = storage.Lengthened(d.marked, int(id)+1)
	}
	if !d.marked[id] {
		d.marked[id], d.ids = true, append(d.ids, id)
	}
}

// Drain yields the ids, those marked meanwhile too, and empties the set. It cannot be stopped.
func (d *Dirty) Drain(yield func(uint32) bool) {
	for i := 0; i < len(d.ids); i++ { //nolint:intrange // it may grow
		yield(d.ids[i])
	}
	for _, id := range d.ids {
		d.marked[id] = false
	}
	d.ids = d.ids[:0]
}
