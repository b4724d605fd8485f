package tree

import (
	"unsafe"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/internal/storage"
)

// The port's queries need the nodes in one slice, which the port would double in one step.
// Instead they are copied to a larger one over many, and those edited meanwhile are copied again.
// The free list holds only nodes that have been used.

// memory is the state of a tree's move.
type memory struct {
	resizer   storage.Resizer
	nextNodes []b2.B2TreeNode
	nextTags  []Tags
	edited    []int // among those that have been copied
	demand    storage.Gauge
}

// touch must accompany every write to a node or its tags.
func (t *Tree) touch(index int) {
	if index < t.resizer.Moved() {
		t.edited = append(t.edited, index)
	}
}

func (t *Tree) allocate() int {
	if n := len(t.tags); n == 0 || t.M_freeList == none { // the port's own first nodes are dropped
		if n == t.resizer.Room() {
			t.resize(n + 1)
		}
		t.M_nodes, t.tags = t.M_nodes[:n+1], t.tags[:n+1]
		t.M_nodes[n].Next, t.M_freeList, t.M_nodeCapacity = none, n, n+1
	}
	index := t.AllocateNode()
	t.touch(index)
	return index
}

func (t *Tree) free(index int) {
	t.touch(index)
	t.FreeNode(index)
}

func (t *Tree) resize(n int) {
	for _, index := range t.edited {
		t.nextNodes[index], t.nextTags[index] = t.M_nodes[index], t.tags[index]
	}
	t.edited, t.resizer.RowBytes = t.edited[:0], int(unsafe.Sizeof(b2.B2TreeNode{}))
	t.resizer.Resize((*buffer)(t), len(t.tags), n)
}

// Trim takes any move a step further, and gives back the memory of leaves that are long
// gone. That changes the indices of the others, in their proxies too. Call it once a step.
func (t *Tree) Trim() {
	const mostRenumbered = 1 << 16
	if t.demand.Note(t.M_nodeCount); t.demand.Ebbed() && t.M_nodeCount <= mostRenumbered {
		old := *t
		*t.B2DynamicTree, old.B2DynamicTree = b2.MakeB2DynamicTree(), new(*t.B2DynamicTree)
		t.tags, t.memory = nil, memory{demand: t.demand}
		if old.M_root != none {
			t.M_root = t.copyFrom(&old, old.M_root, none)
		}
	}
	t.resize(len(t.tags))
}

// copyFrom copies a subtree of another tree, and returns its new index.
func (t *Tree) copyFrom(old *Tree, from, parent int) int {
	index, node := t.allocate(), old.M_nodes[from]
	if node.Parent = parent; node.Child1 == none {
		node.UserData.(*b2.B2FixtureProxy).ProxyId = index
	} else {
		node.Child1, node.Child2 = t.copyFrom(old, node.Child1, index), t.copyFrom(old, node.Child2, index)
	}
	t.M_nodes[index], t.tags[index] = node, old.tags[from]
	t.touch(index)
	return index
}

// buffer is a tree as a [storage.Buffer].
type buffer Tree

func (b *buffer) Allocate(capacity int) {
	b.nextNodes, b.nextTags = make([]b2.B2TreeNode, capacity), make([]Tags, capacity)
}

func (b *buffer) Copy(lo, hi int) {
	copy(b.nextNodes[lo:hi], b.M_nodes[lo:hi])
	copy(b.nextTags[lo:hi], b.tags[lo:hi])
}

func (b *buffer) Swap() {
	n := len(b.tags)
	b.M_nodes, b.tags, b.nextNodes, b.nextTags = b.nextNodes[:n], b.nextTags[:n], nil, nil
}
