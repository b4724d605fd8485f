package visibility

// probe is a viewer as the block test sees it.
type probe struct {
	extent
	hits   uint32 // output: the entries of the block that meet the extent
	viewer uint32
	refine bool // the extent is not the whole test
}

// firstHitPortable returns the index of the first block that meets a probe, or
// len(blocks). It leaves that block's hits in the probes.
func firstHitPortable(blocks []block, probes []probe) int {
	for i := range blocks {
		var seen uint32
		for j := range probes {
			probes[j].hits = blocks[i].hits(&probes[j].extent)
			seen |= probes[j].hits
		}
		if seen != 0 {
			return i
		}
	}
	return len(blocks)
}

// hits returns a bit for each entry that meets e. It compares both ends of an
// axis before it branches, since either alone is unpredictable.
func (b *block) hits(e *extent) (hits uint32) {
	for k := range b {
		o := &b[k]
		if oneIf(e.minX <= o.maxX)&oneIf(o.minX <= e.maxX) != 0 {
			hits |= oneIf(e.minY <= o.maxY) & oneIf(o.minY <= e.maxY) & oneIf(e.layers&o.layers != 0) << k
		}
	}
	return hits
}
