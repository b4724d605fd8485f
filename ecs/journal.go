package ecs

import "github.com/tandem2d/tandem/internal/storage"

// journal keeps the links that were overwritten while a walk was in progress, so
// that each walk can follow the hierarchy as it was when that walk began.
type journal struct {
	entries []journalEntry
	latest  storage.Array[int32] // by entity index: position in entries, plus 1
}

type journalEntry struct {
	was      link
	node     uint32
	previous int32 // the node's entry before this one, as in latest
}

// editLink returns a node's link for writing.
func (w *World) editLink(node uint32) *link {
	w.markMetadata(node)
	h := &w.hierarchy
	if j := &h.journal; h.walks.Load() > 0 {
		j.entries = append(j.entries, journalEntry{h.at(node), node, j.latest.Get(node)})
		*j.latest.Make(node) = int32(len(j.entries))
	}
	return h.links.Make(node)
}

// now returns the present moment, for asOf.
func (h *hierarchy) now() int { return len(h.journal.entries) }

// asOf returns a node's link as it was at the given moment.
func (h *hierarchy) asOf(moment int, node uint32) link {
	l, j := h.at(node), &h.journal
	if moment < len(j.entries) {
		for at := j.latest.Get(node); int(at) > moment; at = j.entries[at-1].previous {
			l = j.entries[at-1].was
		}
	}
	return l
}

func (j *journal) reset() {
	if len(j.entries) > keptRows {
		*j = journal{}
	}
	for _, entry := range j.entries {
		*j.latest.At(entry.node) = 0
	}
	j.entries = j.entries[:0]
}
