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
