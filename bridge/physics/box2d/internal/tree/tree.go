// Package tree edits and searches the port's bounding-box tree in place. The port's own
// search allocates for every node, and its insertion balances heights at the cost of tight boxes.
// The tree stays valid for the port's queries.
//
// Each leaf has tags, and each branch the union of those below it, so that a search
// skips what its filter rules out. Hidden leaves, which may be most, gather under one child of
// the root. A probe then skips them all at once, and the others move in a tree of their own size.
package tree

import b2 "github.com/ByteArena/box2d"

const none = b2.B2_nullNode

// Tree is the port's tree, with tags.
type Tree struct {
	*b2.B2DynamicTree
	tags []Tags // by node
	memory
}

// Insert adds a leaf and returns its index.
func (t *Tree) Insert(box Box, tags Tags, proxy *b2.B2FixtureProxy) int {
	leaf := t.allocate()
	node := &t.M_nodes[leaf]
	node.Aabb, node.UserData, t.tags[leaf] = box, proxy, tags
	t.attach(leaf, t.M_root)
	return leaf
}

// Remove frees a leaf.
func (t *Tree) Remove(leaf int) {
	t.detach(leaf)
	t.M_nodes[leaf].UserData = nil // or the free node keeps the body alive
	t.free(leaf)
}

// Move gives a leaf a new box. Its new place is sought from the old one, so a short
// move costs the same in a tree of any size.
func (t *Tree) Move(leaf int, box Box) {
	near := t.detach(leaf)
	for near != t.M_root && !Contains(&t.M_nodes[near].Aabb, &box) {
		near = t.M_nodes[near].Parent
	}
	t.M_nodes[leaf].Aabb = box
	t.touch(leaf)
	t.attach(leaf, near)
}

// SetTags replaces a leaf's tags.
func (t *Tree) SetTags(leaf int, tags Tags) {
	if t.tags[leaf] == tags {
		return
	}
	t.tags[leaf] = tags
	t.touch(leaf)
	t.refit(t.M_nodes[leaf].Parent, false)
}

// Retag repairs the tags of all branches, after the port itself has moved a leaf.
func (t *Tree) Retag() {
	t.retag(t.M_root)
	(*buffer)(t).Copy(0, t.resizer.Moved())
}

func (t *Tree) retag(index int) Tags {
	if node := &t.M_nodes[index]; node.Child1 != none {
		t.tags[index] = t.retag(node.Child1).union(t.retag(node.Child2))
	}
	return t.tags[index]
}

// detach takes a leaf out, and returns the node that was beside it.
func (t *Tree) detach(leaf int) (sibling int) {
	parent := t.M_nodes[leaf].Parent
	if parent == none {
		t.M_root = none
		return none
	}
	branch := &t.M_nodes[parent]
	sibling = branch.Child1 + branch.Child2 - leaf
	t.replace(branch.Parent, parent, sibling)
	t.free(parent)
	t.refit(branch.Parent, false)
	return sibling
}

// attach puts a leaf somewhere below the node within.
func (t *Tree) attach(leaf, within int) {
	if within == none {
		t.replace(none, none, leaf)
		return
	}
	sibling, parent := t.bestSibling(leaf, within), t.allocate()
	nodes := t.M_nodes
	t.replace(nodes[sibling].Parent, sibling, parent)
	nodes[parent].Child1, nodes[parent].Child2 = sibling, leaf
	nodes[sibling].Parent, nodes[leaf].Parent = parent, parent
	t.touch(sibling)
	t.touch(leaf)
	t.refit(parent, true)
}

// replace makes a node the child of parent, or the root, in the place of old.
func (t *Tree) replace(parent, old, node int) {
	t.M_nodes[node].Parent = parent
	t.touch(node)
	if parent == none {
		t.M_root = node
		return
	}
	if t.touch(parent); t.M_nodes[parent].Child1 == old {
		t.M_nodes[parent].Child1 = node
	} else {
		t.M_nodes[parent].Child2 = node
	}
}
