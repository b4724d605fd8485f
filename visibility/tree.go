package visibility

import "github.com/tandem2d/tandem/internal/storage"

const (
	leafBlocks = 6
	leafCap    = leafBlocks * blockLen

	// A slot names an entry of the tree: leaf*slotsPerLeaf + position.
	slotsPerLeaf = 128

	// none is the null node, and so also the slot of an object not in the tree.
	none = 0
)

// node is a branch or a leaf of the tree, and fills one cache line.
type node struct {
	// The keys below the node agree with place and id in their first depth bits.
	place  uint64
	id     uint32
	depth  uint8
	branch bool
	count  uint8 // of a leaf's entries

	// extent holds all below the node. It is not shrunk when they move, but
	// their shared key bits limit how far it can spread.
	extent
	parent uint32
	refs   [leafBlocks]uint32 // a leaf's blocks, or a branch's two children
}

func (n *node) prefix() key { return key{n.place, n.id} }

func (n *node) admits(k key) bool { return k.shared(n.prefix()) >= n.depth }

// tree is a bounding volume hierarchy shaped as a crit-bit trie over keys, with
// buckets for leaves. Its shape follows the objects' keys rather than the order
// they came in, so it never needs rebalancing, and empty space costs nothing.
//
// Methods that take the table keep its links pointing at the tree's entries.
type tree struct {
	root   uint32
	nodes  storage.Array[node]
	ids    storage.IDs // of nodes
	blocks blockPool

	prefetched uint32 // keeps the compiler from dropping prefetch's reads
}

// update makes the tree agree with the table about one object.
func (t *tree) update(table *table, id uint32) {
	current := table.at(id)
	if current == nil { // it was removed before the tree heard of it, and long ago
		return
	}
	leaf, position := current.link/slotsPerLeaf, current.link%slotsPerLeaf
	if current.vacant() {
		if leaf != none {
			current.link = none
			t.remove(table, leaf, position)
		}
		return
	}
	k, start := keyOf(&current.extent, id), t.root
	if leaf != none {
		if n := t.nodes.At(leaf); n.admits(k) {
			t.entry(n, position).extent = current.extent
			t.enlarge(leaf, &current.extent)
			return
		}
		// Most moves are short, so the new leaf is closer from here than from the root.
		start = t.remove(table, leaf, position)
		for start != t.root && !t.nodes.At(start).admits(k) {
			start = t.nodes.At(start).parent
		}
	}
	t.push(table, t.leafFor(table, k, start), entry{current.extent, id})
}

func (t *tree) entry(leaf *node, position uint32) *entry {
	return &t.blocks.at(leaf.refs[position/blockLen])[position%blockLen]
}

// leafFor returns a leaf with room that admits k. It searches down from at,
// whose ancestors must admit k.
func (t *tree) leafFor(table *table, k key, at uint32) uint32 {
	if at == none {
		t.root = t.newNode(node{})
		return t.root
	}
	for {
		n := t.nodes.At(at)
		switch shared := k.shared(n.prefix()); {
		case shared < n.depth:
			return t.fork(at, k, shared)
		case n.branch:
			at = n.refs[k.bit(n.depth)]
		case n.count < leafCap:
			return at
		default:
			at = t.split(table, at)
		}
	}
}

// fork puts a branch above at, where k parts from it after depth bits, and
// returns the empty leaf on k's side.
func (t *tree) fork(at uint32, k key, depth uint8) uint32 {
	branch := t.newNode(node{place: k.place, id: k.id, depth: depth, branch: true, extent: t.nodes.At(at).extent})
	leaf := t.newNode(node{place: k.place, id: k.id, depth: depth + 1, parent: branch})
	t.replace(at, branch)
	t.nodes.At(at).parent = branch
	side := k.bit(depth)
	t.nodes.At(branch).refs[side], t.nodes.At(branch).refs[1-side] = leaf, at
	return leaf
}

// split divides a full leaf at the first bit in which its keys differ, and
// returns the branch above the halves.
func (t *tree) split(table *table, leaf uint32) uint32 {
	var entries [leafCap]entry
	var keys [leafCap]key
	n := t.nodes.At(leaf)
	depth, other := ^uint8(0), 0
	for i := range entries {
		entries[i] = t.pop(n)
		keys[i] = keyOf(&entries[i].extent, entries[i].link)
		if shared := keys[i].shared(keys[0]); shared < depth {
			depth, other = shared, i
		}
	}
	n.place, n.id, n.depth, n.extent = keys[0].place, keys[0].id, depth+1, extent{}
	branch := t.nodes.At(t.fork(leaf, keys[other], depth)).parent
	for i := range entries {
		t.push(table, t.nodes.At(branch).refs[keys[i].bit(depth)], entries[i])
	}
	return branch
}

// remove takes an entry out of a leaf. It returns the leaf, or the node that
// took over from it.
func (t *tree) remove(table *table, leaf, position uint32) uint32 {
	n := t.nodes.At(leaf)
	if last := t.pop(n); position < uint32(n.count) {
		*t.entry(n, position) = last
		table.at(last.link).link = leaf*slotsPerLeaf + position
	}
	if n.count > leafCap/4 {
		return leaf
	}
	return t.merge(table, leaf)
}

// merge dissolves a sparse leaf into its sibling if there is room to spare. It
// returns the node that then holds the leaf's entries.
func (t *tree) merge(table *table, leaf uint32) uint32 {
	n := t.nodes.At(leaf)
	if leaf == t.root {
		if n.count == 0 {
			t.freeNode(leaf)
			t.root = none
		}
		return t.root
	}
	parent := t.nodes.At(n.parent)
	heir := parent.refs[0] ^ parent.refs[1] ^ leaf
	sibling := t.nodes.At(heir)
	if n.count > 0 && (sibling.branch || n.count+sibling.count > leafCap*3/4) {
		return leaf
	}
	t.replace(n.parent, heir)
	if !sibling.branch {
		sibling.depth = parent.depth
	}
	for n.count > 0 {
		t.push(table, heir, t.pop(n))
	}
	t.freeNode(n.parent)
	t.freeNode(leaf)
	return heir
}

// push appends an entry to a leaf that has room.
func (t *tree) push(table *table, leaf uint32, e entry) {
	n := t.nodes.At(leaf)
	position := uint32(n.count)
	if position%blockLen == 0 {
		n.refs[position/blockLen] = t.blocks.get()
	}
	n.count++
	*t.entry(n, position) = e
	table.at(e.link).link = leaf*slotsPerLeaf + position
	t.enlarge(leaf, &e.extent)
}

// pop takes the last entry out of a leaf.
func (t *tree) pop(leaf *node) entry {
	leaf.count--
	last := t.entry(leaf, uint32(leaf.count))
	e := *last
	*last = entry{}
	if leaf.count%blockLen == 0 {
		t.blocks.put(leaf.refs[leaf.count/blockLen])
	}
	return e
}

// enlarge makes at and its ancestors hold e.
func (t *tree) enlarge(at uint32, e *extent) {
	for at != none {
		n := t.nodes.At(at)
		if n.holds(e) {
			return
		}
		n.include(e)
		at = n.parent
	}
}

// replace hangs heir where old hangs.
func (t *tree) replace(old, heir uint32) {
	parent := t.nodes.At(old).parent
	t.nodes.At(heir).parent = parent
	switch refs := &t.nodes.At(parent).refs; {
	case parent == none:
		t.root = heir
	case refs[0] == old:
		refs[0] = heir
	default:
		refs[1] = heir
	}
}

func (t *tree) newNode(n node) uint32 {
	if t.ids.Len() == 0 {
		t.ids.Take() // none
	}
	at := t.ids.Take()
	*t.nodes.Make(at) = n
	return at
}

func (t *tree) freeNode(at uint32) {
	*t.nodes.At(at) = node{}
	t.ids.Free(at)
}
