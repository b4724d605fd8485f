package tree

import b2 "github.com/ByteArena/box2d"

// What keeps the tree good: the sum of the sizes of its branches should be small.

// maxLean is how much taller than its sibling a node may grow. By sizes alone, a level that is
// laid row by row gives a tree whose height follows the number of rows.
const maxLean = 8

// bestSibling descends for as long as that promises to add less than pairing the leaf with the whole node.
func (t *Tree) bestSibling(leaf, index int) int {
	nodes, box := t.M_nodes, &t.M_nodes[leaf].Aabb
	unlike := func(index int) bool { return (t.tags[index].Kinds | t.tags[leaf].Kinds).mixed() }
	for t.tags[index].Kinds.mixed() {
		if node := &nodes[index]; unlike(node.Child1) {
			index = node.Child2
		} else {
			index = node.Child1
		}
	}
	if unlike(index) {
		return index
	}
	size := Size(box)
	leastAdded := func(node *b2.B2TreeNode) float64 {
		if node.Child1 == none {
			return unionSize(&node.Aabb, box)
		}
		return unionSize(&node.Aabb, box) - Size(&node.Aabb) + size
	}
	for node := &nodes[index]; node.Child1 != none; node = &nodes[index] {
		first, second := &nodes[node.Child1], &nodes[node.Child2]
		byFirst, bySecond := leastAdded(first), leastAdded(second)
		switch {
		case Size(&node.Aabb) < min(byFirst, bySecond)*(1-1e-9): // rounding must not stack equal boxes up
			return index
		case byFirst < bySecond || byFirst == bySecond && first.Height < second.Height:
			index = node.Child1
		default:
			index = node.Child2
		}
	}
	return index
}

// refit mends the branches from index upwards, until one is as it was. To improve them pays only where a leaf arrives.
func (t *Tree) refit(index int, improve bool) {
	for ; index != none; index = t.M_nodes[index].Parent {
		if improve {
			t.rotate(index)
		}
		if !t.enclose(index) {
			return
		}
	}
}

// enclose derives a branch from its children, and reports whether that changed it.
func (t *Tree) enclose(index int) bool {
	node := &t.M_nodes[index]
	first, second := &t.M_nodes[node.Child1], &t.M_nodes[node.Child2]
	box, height, tags := Union(&first.Aabb, &second.Aabb), 1+max(first.Height, second.Height), t.tags[node.Child1].union(t.tags[node.Child2])
	changed := height != node.Height || tags != t.tags[index] || box != node.Aabb
	node.Aabb, node.Height, t.tags[index] = box, height, tags
	t.touch(index)
	return changed
}

// rotate swaps a child of the branch with a child of its other child, if that shrinks the latter
// or that is too tall.
func (t *Tree) rotate(index int) {
	nodes := t.M_nodes
	children := [2]int{nodes[index].Child1, nodes[index].Child2}
	if (t.tags[children[0]].Kinds | t.tags[children[1]].Kinds).mixed() {
		return
	}
	gain, down, up := 0.0, none, none
	for side, child := range children {
		other := &nodes[children[1-side]]
		if other.Child1 == none {
			continue
		}
		if other.Height > nodes[child].Height+maxLean {
			if down, up = child, other.Child1; nodes[other.Child2].Height > nodes[up].Height {
				up = other.Child2
			}
			break
		}
		size, box := Size(&other.Aabb), &nodes[child].Aabb
		if g := size - unionSize(box, &nodes[other.Child2].Aabb); g > gain {
			gain, down, up = g, child, other.Child1
		}
		if g := size - unionSize(box, &nodes[other.Child1].Aabb); g > gain {
			gain, down, up = g, child, other.Child2
		}
	}
	if down != none {
		shrunk := nodes[up].Parent
		t.replace(index, down, up)
		t.replace(shrunk, up, down)
		t.enclose(shrunk)
	}
}
