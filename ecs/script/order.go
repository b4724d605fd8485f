package script

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// node places a host under the nearest other host above it.
type node struct {
	host                *host
	parent, child, next *node
}

// treeOrder returns the hosts depth first, older before younger: once with each
// before those below it, and once after. It does not recurse, and climbs past no entity twice.
func treeOrder(w *ecs.World, hosts []*host) (parentsFirst, childrenFirst []*host) {
	if len(hosts) == 1 {
		return hosts, hosts
	}
	slices.SortFunc(hosts, func(a, b *host) int { return a.entity.Compare(b.entity) })
	root, nodes := &node{}, make([]node, len(hosts))
	nearest := make(map[ecs.Entity]*node, len(hosts)+1) // at or above an entity
	nearest[ecs.Entity{}] = root
	for i, h := range hosts {
		nodes[i].host, nearest[h.entity] = h, &nodes[i]
	}
	for i, h := range slices.Backward(hosts) {
		above := w.Parent(h.entity)
		for nearest[above] == nil {
			above = w.Parent(above)
		}
		parent := nearest[above]
		for e := w.Parent(h.entity); e != above; e = w.Parent(e) {
			nearest[e] = parent
		}
		nodes[i].parent, nodes[i].next, parent.child = parent, parent.child, &nodes[i]
	}

	for n := root.child; n != nil; {
		parentsFirst = append(parentsFirst, n.host)
		if n.child != nil {
			n = n.child
			continue
		}
		for ; n.next == nil && n.parent != root; n = n.parent {
			childrenFirst = append(childrenFirst, n.host)
		}
		childrenFirst, n = append(childrenFirst, n.host), n.next
	}
	return parentsFirst, childrenFirst
}
