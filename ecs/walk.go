package ecs

import "iter"

// Parent returns e's parent, or the zero Entity if it is a root or dead.
func (v View) Parent(e Entity) Entity {
	if v.w.readable(e) == nil {
		return Entity{}
	}
	return v.w.entityAt(v.w.hierarchy.at(e.index).parent)
}

// Root returns the topmost entity at or above e, or the zero Entity if e is dead.
func (v View) Root(e Entity) Entity {
	root, _ := v.w.climb(e)
	return root
}

// Depth returns the number of e's ancestors.
func (v View) Depth(e Entity) int {
	_, depth := v.w.climb(e)
	return depth
}

func (w *World) climb(e Entity) (root Entity, depth int) {
	if w.readable(e) == nil {
		return Entity{}, 0
	}
	node := e.index
	for ; w.hierarchy.at(node).parent != 0; depth++ {
		node = w.hierarchy.at(node).parent
	}
	return w.entityAt(node), depth
}

// Children yields e's children, in the order in which they became so.
// The loop may change the world as one over [Query.Batches] may: it visits those
// that were children when it began and are still alive.
func (v View) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { v.w.walk(e, false, yield) }
}

// Descendants yields the entities below e, depth first, each before its
// children. It neither allocates nor recurses. The loop may change the world as
// one over [View.Children] may.
func (v View) Descendants(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { v.w.walk(e, true, yield) }
}

func (w *World) walk(root Entity, deep bool, yield func(Entity) bool) {
	h := &w.hierarchy
	if !w.Alive(root) || h.at(root.index).first == 0 {
		return
	}
	w.beginDefer()
	h.walks.Add(1)
	defer w.endWalk()
	began := h.now()
	for node := h.at(root.index).first; node != 0; {
		if !w.dying(node) && !yield(w.entityAt(node)) {
			return
		}
		// Below a dying entity all is dead, unless it was moved out since the walk began.
		node = h.after(began, node, root.index, deep && (!w.dying(node) || h.now() > began))
	}
}

func (w *World) endWalk() {
	if h := &w.hierarchy; h.walks.Add(-1) == 0 && h.now() > 0 {
		h.journal.reset()
	}
	w.endDefer()
}
