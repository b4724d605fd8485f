package box2d

import "fmt"

// table maps the bridge's dense ids to records. Misuse panics, which Apply
// returns as an error before the port can destroy anything twice.
type table[ID ~uint32, Record any] []*Record

func (t table[ID, Record]) has(id ID) bool { return uint64(id) < uint64(len(t)) && t[id] != nil }

func (t table[ID, Record]) get(id ID) *Record {
	if !t.has(id) {
		panic(fmt.Sprintf("%T %d does not exist", id, id))
	}
	return t[id]
}

func (t *table[ID, Record]) add(id ID, record *Record) {
	if id == 0 || t.has(id) {
		panic(fmt.Sprintf("%T %d is not free", id, id))
	}
	for len(*t) <= int(id) {
		*t = append(*t, nil)
	}
	(*t)[id] = record
}

func (t table[ID, Record]) take(id ID) *Record {
	record := t.get(id)
	t[id] = nil
	return record
}
