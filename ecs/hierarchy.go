package ecs

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tandem2d/tandem/internal/storage"
)

// HasParent is a component that the world keeps on every entity that has a
// parent. It counts as written when the entity gets another parent, so a change
// reader that watches it hears of every re-parenting.
type HasParent struct{}

// HasChildren is a component that the world keeps on every entity that has children.
type HasChildren struct{}

// Reasons for which [World.SetParent] refuses.
var (
	ErrCycle      = errors.New("that would make it its own ancestor")
	ErrDead       = errors.New("one of them is not alive")
	ErrOtherWorld = errors.New("one of them belongs to another world")
)

// hierarchy keeps parents and children as linked lists beside the tables, so
// that any change to them takes constant time. Destroyed entities stay linked
// until they are reclaimed, which lets a walk carry on past them.
type hierarchy struct {
	links                  storage.Array[link] // by entity index
	parented               storage.Bits        // by entity index, so that tools can skip to the next root
	hasParent, hasChildren *Type
	walks                  atomic.Int32
	journal                journal
}

// link holds entity indices; 0 is none.
type link struct{ parent, first, last, previous, next uint32 }

func (h *hierarchy) at(index uint32) link { return h.links.Get(index) }

func (h *hierarchy) linked(index uint32) bool {
	l := h.links.At(index)
	return l != nil && l.parent|l.first != 0
}

// SetParent makes child the last child of parent, or a root if parent is the
// zero Entity. It changes no component of child's, so a local transform is kept.
// On an error nothing changes.
func (w *World) SetParent(child, parent Entity) error {
	if err := w.checkParent(child, parent); err != nil {
		return fmt.Errorf("cannot put %s under %s: %w", w.Describe(child), w.Describe(parent), err)
	}
	if w.hierarchy.at(child.index).parent != parent.index {
		w.relink(child, parent)
		w.settle()
	}
	return nil
}

// Detach makes e a root. It is SetParent with the zero Entity as parent.
func (w *World) Detach(e Entity) error { return w.SetParent(e, Entity{}) }

func (w *World) checkParent(child, parent Entity) error {
	foreign := func(e Entity) bool { return !e.IsZero() && e.world != w.id }
	switch {
	case foreign(child) || foreign(parent):
		return ErrOtherWorld
	case w.changeable(child) == nil || !parent.IsZero() && !w.Alive(parent):
		return ErrDead
	case w.hierarchy.within(parent.index, child.index):
		return ErrCycle
	}
	return nil
}

// within reports whether node is root or below it. It climbs from node no
// further than root has descendants, so that joining chains from either end
// takes linear time in all.
func (h *hierarchy) within(node, root uint32) bool {
	for below := root; node != 0 && below != 0; node, below = h.at(node).parent, h.after(h.now(), below, root, true) {
		if node == root || below == node {
			return true
		}
	}
	return false
}

// after returns the node that followed node, at the given moment, in a depth-first walk of root, or 0.
func (h *hierarchy) after(moment int, node, root uint32, descend bool) uint32 {
	l := h.asOf(moment, node)
	if descend && l.first != 0 {
		return l.first
	}
	for node != root {
		if l.next != 0 {
			return l.next
		}
		node = l.parent
		l = h.asOf(moment, node)
	}
	return 0
}

func (w *World) relink(child, parent Entity) {
	h := &w.hierarchy
	w.unlink(child.index)
	if parent.IsZero() {
		h.hasParent.displace(child, w.live(child))
		return
	}
	above, below := w.editLink(parent.index), w.editLink(child.index)
	if above.last == 0 {
		above.first = child.index
		h.hasChildren.place(parent, w.live(parent), false)
	} else {
		w.editLink(above.last).next = child.index
	}
	below.parent, below.previous = parent.index, above.last
	above.last = child.index
	h.parented.Put(int(child.index), true)
	h.hasParent.place(child, w.live(child), true)
}

// unlink takes a node from its parent; its own children stay with it.
func (w *World) unlink(node uint32) {
	h := &w.hierarchy
	l := h.at(node)
	if l.parent == 0 {
		return
	}
	above := w.editLink(l.parent)
	if l.previous == 0 {
		above.first = l.next
	} else {
		w.editLink(l.previous).next = l.next
	}
	if l.next == 0 {
		above.last = l.previous
	} else {
		w.editLink(l.next).previous = l.previous
	}
	*w.editLink(node) = link{first: l.first, last: l.last}
	h.parented.Put(int(node), false)
	if above.first == 0 && !w.dying(l.parent) {
		h.hasChildren.displace(w.entityAt(l.parent), w.records.At(l.parent))
	}
}

// markTreeDead calls markDead on root and its live descendants, children before parents.
func (w *World) markTreeDead(root uint32) {
	h := &w.hierarchy
	deepest := func(node uint32) uint32 {
		for h.at(node).first != 0 && !w.dying(node) {
			node = h.at(node).first
		}
		return node
	}
	for node := deepest(root); node != root; {
		if !w.dying(node) {
			w.markDead(node)
		}
		if next := h.at(node).next; next != 0 {
			node = deepest(next)
		} else {
			node = h.at(node).parent
		}
	}
	w.markDead(root)
}
