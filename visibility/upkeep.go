package visibility

import "math"

const (
	// Costs, in units of testing one object against one viewer in a scan.
	scanReadCost = 8    // reading one object in a scan
	updateCost   = 1024 // updating one object in the tree

	// freeUpdates are too few to be worth avoiding.
	freeUpdates = 64
	// maxCatchUp limits the work that one search spends on a backlog, in scans.
	maxCatchUp = 2

	// updateGroup is how many updates wait for memory together.
	updateGroup = 32
)

// backlog is how far the tree is behind the table.
type backlog struct {
	pending idSet
	writes  int // since the last search
	calm    int // searches in a row that followed few writes
}

// budget returns how many tree updates a search may make. It is none while the
// writes alone would cost more than a scan. Afterwards it grows with each calm
// search, so a short pause wastes little and a long one ends the backlog without
// a hitch.
func (b *backlog) budget(objects, viewers int) int {
	perScan := freeUpdates + objects/updateCost*(scanReadCost+viewers)
	writes := b.writes
	b.writes = 0
	if writes > perScan {
		b.calm = 0
		return 0
	}
	budget := writes + b.calm*perScan
	b.calm = min(b.calm+1, maxCatchUp)
	return budget
}

// catchUp makes the tree updates that pay before a search for some viewers, and
// returns how many it made.
func (b *backlog) catchUp(t *tree, table *table, viewers int) (updates int) {
	budget := b.budget(table.size(), viewers)
	if t.root == none {
		// Loading is the time for a hitch.
		budget = math.MaxInt
	}
	var group [updateGroup]uint32
	for updates < budget && !b.pending.empty() {
		ids := group[:0]
		for len(ids) < min(len(group), budget-updates) && !b.pending.empty() {
			ids = append(ids, b.pending.pop())
		}
		t.prefetch(table, ids)
		for _, id := range ids {
			t.update(table, id)
		}
		updates += len(ids)
	}
	return updates
}

// prefetch reads what updating ids will touch. An update is a chain of cache
// misses; in a loop this short the processor follows many chains at once.
func (t *tree) prefetch(table *table, ids []uint32) {
	for _, id := range ids {
		if slot := table.entries.Get(id).link; slot != none {
			t.prefetched += t.entry(t.nodes.At(slot/slotsPerLeaf), slot%slotsPerLeaf).link
		}
	}
}
