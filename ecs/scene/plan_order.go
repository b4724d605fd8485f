package scene

import (
	"cmp"
	"slices"
)

// creationOrder resolves the "parent" keys of the file's own instance, and
// returns the nodes in the order in which to spawn them.
func (p *plan) creationOrder(ids idTable, file instance) ([]*node, error) {
	blame := func(n *node, err error) error {
		return inEntity(inField(err, "parent"), n.layers[len(n.layers)-1].String())
	}
	asWritten := true
	for _, n := range p.nodes {
		asWritten = asWritten && !n.last(parentKey).given() && !n.last(serialKey).given()
		if v := n.last(parentKey); v.given() {
			slot, err := ids.lookUp(v)
			if err != nil {
				return nil, blame(n, err)
			}
			n.parent = file[slot]
		}
	}
	if asWritten {
		return p.nodes, nil
	}
	order := slices.Clone(p.nodes)
	slices.SortStableFunc(order, func(a, b *node) int { return cmp.Compare(a.serial, b.serial) })
	order, looped := parentsFirst(order, func(n *node) *node { return n.parent })
	if looped == nil {
		return order, nil
	}
	for !looped.last(parentKey).given() {
		looped = looped.parent
	}
	return nil, blame(looped, looped.last(parentKey).errorf("this makes the entity its own ancestor"))
}

// parentsFirst moves each item that comes after a descendant to just before the
// first of them. If the parents form a loop, it returns an item on the loop.
func parentsFirst[T comparable](items []T, parent func(T) T) (sorted []T, looped T) {
	var none T
	sorted = make([]T, 0, len(items))
	placed := make(map[T]int) // where each parent was appended to sorted
	for _, item := range items {
		if above := parent(item); above != none {
			placed[above] = -1
		}
	}
	for _, item := range items {
		start := len(sorted)
		for ; item != none; item = parent(item) {
			at, isParent := placed[item]
			if isParent && at >= start {
				return nil, item
			}
			if isParent && at >= 0 {
				break
			}
			if isParent {
				placed[item] = len(sorted)
			}
			sorted = append(sorted, item)
		}
		slices.Reverse(sorted[start:])
	}
	return sorted, none
}
