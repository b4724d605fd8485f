package ecs

import "slices"

// pageRows is the size of an ordinary table, and so the most rows that growing ever copies.
const pageRows = 8192

// archetype is the entities that have one set of types. They fill a stack of ordinary
// tables, and the last row of the top one takes the place of any that leaves. So tables
// become wholly empty as the count falls, and freeing those moves no component.
//
// More than pageRows that arrive at once get a bulk table of their own, since they
// may be handed out as one batch. It takes no others, and is drained when it gets sparse.
type archetype struct {
	stack
	first  uint32       // the id of its oldest table
	types  []*Type      // in the order of their hooks
	hooked bool         // whether spawning or destroying here may run a hook
	edges  []*archetype // by type id, for every type: where adding or removing that type leads
	archetypeKey
}

type stack struct {
	top   *table // empty only if none is below; nil once a restore has dropped the archetype
	below []*table
	spare []*table // empty ones, of both kinds
}

type archetypeKey struct {
	mask mask
	// Entities spawned while rows must stay put wait in a nursery, which no query
	// matches and which has one table. Level 0 is an ordinary archetype; each nested
	// SpawnMany callback needs a level of its own, so that its batch stays put too.
	nursery int
}

func (w *World) archetype(key archetypeKey) *archetype {
	a := w.archetypes[key]
	if a == nil {
		a = &archetype{archetypeKey: key, edges: make([]*archetype, len(w.types))}
		a.top, w.archetypes[key] = w.newTable(a), a
		a.first, a.types = a.top.id, a.top.sortedTypes()
		w.noteHooks(a)
		w.markStack(a.top)
	}
	return a
}

// neighbour returns where an entity of t goes when typ is added, or removed if t has it.
func (w *World) neighbour(t *table, typ *Type) *archetype {
	if a := t.edges[typ.id]; a != nil {
		return a
	}
	return w.addEdge(t.archetype, typ)
}

func (w *World) addEdge(a *archetype, typ *Type) *archetype {
	key := a.archetypeKey
	if key.mask.has(typ) {
		typ.removeFrom(&key.mask)
	} else {
		typ.addTo(&key.mask)
	}
	a.edges[typ.id] = w.archetype(key)
	return a.edges[typ.id]
}

// tableFor returns the table that n new rows go to. The choice owes nothing to what
// memory the tables have, so the order of rows does not depend on Trim.
func (w *World) tableFor(a *archetype, n int) *table {
	if len(a.top.entities)+n <= pageRows {
		return a.top
	}
	return w.openTable(a, n)
}

func (w *World) openTable(a *archetype, n int) *table {
	if a.nursery > 0 {
		return a.top
	}
	bulk, best := n > pageRows, -1
	for i, t := range a.spare { // the largest that n would half fill, and of those the latest
		if (t.bulk > 0) == bulk && t.bulk/2 <= n && (best < 0 || t.bulk >= a.spare[best].bulk) {
			best = i
		}
	}
	var t *table
	if best < 0 {
		t = w.newTable(a)
	} else {
		t = a.spare[best]
		a.spare = slices.Delete(a.spare, best, best+1)
	}
	if w.markStack(t); bulk {
		t.bulk = max(t.bulk, n)
	} else {
		a.below, a.top = append(a.below, a.top), t
	}
	return t
}

// retire follows the loss of a table's last row.
func (w *World) retire(t *table) {
	t.idle = false
	switch last := len(t.below) - 1; {
	case t.bulk > 0:
	case t != t.top:
		t.below = slices.DeleteFunc(t.below, func(other *table) bool { return other == t })
	case last >= 0:
		t.top, t.below = t.below[last], t.below[:last]
	default:
		return
	}
	t.spare = append(t.spare, t)
	w.markStack(t)
}

// drain moves a few rows out of a sparse bulk table, so that it is empty by the time
// that a fifth of its entities are left.
func (w *World) drain(t *table) {
	const sparse = 4
	for i := 0; i < sparse && 0 < len(t.entities) && len(t.entities) < t.bulk/sparse; i++ {
		w.move(w.records.At(t.entities[len(t.entities)-1].index), t.archetype)
	}
}
