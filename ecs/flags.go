package ecs

import (
	"slices"

	"github.com/tandem2d/tandem/internal/storage"
)

// flag numbers a fact about a row that queries filter on without moving data:
// that it is destroyed or inactive, has a component disabled, or has a tag.
type flag int

const (
	noFlag flag = iota // never set on any row
	destroyedFlag
	inactiveFlag
	builtInFlags
)

func (w *World) newFlag() flag {
	w.flagCount++
	return w.flagCount - 1
}

func (t *Type) disabledFlag() flag {
	if t.disabled == noFlag {
		t.disabled = t.world.newFlag()
	}
	return t.disabled
}

// rowSet is a bitset that grows on demand.
type rowSet struct {
	bits  bitset
	count int
}

// flagWord returns f for 64 rows.
func (t *table) flagWord(f flag, word int) uint64 {
	if int(f) < len(t.flags) && word < len(t.flags[f].bits) {
		return t.flags[f].bits[word]
	}
	return 0
}

func (t *table) hasFlag(f flag, row int) bool { return t.flagWord(f, row>>6)&(1<<(row&63)) != 0 }

func (t *table) anyFlag(f flag) bool { return int(f) < len(t.flags) && t.flags[f].count > 0 }

// storeFlag sets or clears f on a row, and reports whether that changed it.
func (t *table) storeFlag(f flag, row int, on bool) bool {
	if t.hasFlag(f, row) == on {
		return false
	}
	t.flags = storage.Lengthened(t.flags, int(f)+1)
	set, change := &t.flags[f], 1
	if on {
		set.bits = set.bits.sized(row + 1)
		set.bits.add(row)
	} else {
		set.bits.remove(row)
		change = -1
	}
	set.count += change
	t.flagged += change
	return true
}

// toggle is storeFlag that also tells the readers whose queries the row enters or leaves.
func (t *table) toggle(f flag, row int, on bool) bool {
	if !t.storeFlag(f, row, on) {
		return false
	}
	for _, m := range t.marks {
		m.refilter(row)
	}
	return true
}

func carryFlags(from *table, row int, to *table, newRow int) {
	for f := range flag(len(from.flags)) {
		if from.hasFlag(f, row) {
			to.storeFlag(f, newRow, true)
		}
	}
	for i := range from.columns {
		if typ := from.columns[i].typ; !to.mask.has(typ) {
			to.storeFlag(typ.disabled, newRow, false)
		}
	}
}

// carryAllFlags is carryFlags for all the rows of a table, arriving at first.
func carryAllFlags(from, to *table, first int) {
	for f := range flag(len(from.flags)) {
		if !from.anyFlag(f) || slices.ContainsFunc(from.types, func(t *Type) bool { return t.disabled == f && !to.mask.has(t) }) {
			continue
		}
		for row := from.flags[f].bits.next(0); row >= 0; row = from.flags[f].bits.next(row + 1) {
			to.storeFlag(f, first+row, true)
		}
	}
}

func (t *table) clearFlags() {
	for f := 0; t.flagged > 0; f++ {
		set := &t.flags[f]
		clear(set.bits)
		t.flagged, set.count = t.flagged-set.count, 0
	}
}

func (t *table) vacateFlags(row int, end *table, last int) {
	for f := range flag(max(len(t.flags), len(end.flags))) {
		if t.anyFlag(f) || end.anyFlag(f) {
			t.storeFlag(f, row, end.hasFlag(f, last))
			end.storeFlag(f, last, false)
		}
	}
}
