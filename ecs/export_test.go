package ecs

// The limits are not exported, so that they can be raised.
const (
	MaxTypes   = maxTypes
	MaxBacklog = maxBacklog
)

// NamesCompared counts the work of searches by name.
func (w *World) NamesCompared() int { return int(w.byName.compared.Load()) }

// NamesIndexed is how many entities the index of names holds.
func (w *World) NamesIndexed() int { return len(w.byName.places) }

// Bookkeeping counts what makes changing the world cost more: change readers, the columns
// that they watch, and the logs of a history and a hash.
func (w *World) Bookkeeping() (readers, watchers, logs int) {
	for _, t := range w.tables {
		for i := range t.columns {
			watchers += len(t.columns[i].watchers)
		}
	}
	for _, kept := range []bool{w.past != nil, w.changed != nil, w.hashing.ledger != nil, w.subscriptions.Edited()} {
		if kept {
			logs++
		}
	}
	return len(w.readers), watchers, logs
}
