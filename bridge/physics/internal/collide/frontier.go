package collide

// Frontier is the nodes of a tree that a probe has yet to visit, in order of where it enters them.
// Depth first, a ray that starts in two branches might go to the far end of one before it
// found the hit next to it in the other. It has a fixed size, so that it can live on the stack.
type Frontier[N any] struct {
	count   int
	waiting [48]entered[N] // the nearest last
}

type entered[N any] struct {
	node  N
	entry float64
}

// Push adds a node unless it lies beyond reach. It returns false if there is no room,
// and the caller must then search that node by itself.
func (f *Frontier[N]) Push(node N, entry, reach float64) bool {
	if entry > reach {
		return true
	}
	at := f.count
	if at == len(f.waiting) {
		return false
	}
	for f.count++; at > 0 && f.waiting[at-1].entry < entry; at-- {
		f.waiting[at] = f.waiting[at-1]
	}
	f.waiting[at] = entered[N]{node, entry}
	return true
}

// Pop returns the nearest node, and false if none is within reach.
func (f *Frontier[N]) Pop(reach float64) (node N, ok bool) {
	if f.count == 0 || f.waiting[f.count-1].entry > reach {
		return node, false
	}
	f.count--
	return f.waiting[f.count].node, true
}
