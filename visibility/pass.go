package visibility

import (
	"math/bits"
	"slices"

	"github.com/tandem2d/tandem/internal/storage"
)

// pass is one traversal: its viewers and what they have seen so far.
type pass struct {
	volumes []Volume
	probes  []probe // the viewers, then those that reach each node on the current path

	objects []uint32
	bits    []uint64 // stride words for each of objects
	stride  int
	lists   [][]uint32 // by viewer
	stats   Stats
	found   storage.Gauge
}

func (p *pass) begin(viewers []Viewer) {
	p.volumes, p.probes, p.objects, p.bits = p.volumes[:0], p.probes[:0], p.objects[:0], p.bits[:0]
	p.stride = (len(viewers) + wordBits - 1) / wordBits
	p.lists = storage.Lengthened(p.lists, len(viewers))
	p.stats = Stats{}
	for i := range viewers {
		v := &viewers[i]
		p.volumes = append(p.volumes, v.Volume)
		p.lists[i] = p.lists[i][:0]
		if v.Volume.outline != nowhere {
			p.probes = append(p.probes, probe{
				extent: inward(v.Volume.bounds, v.Layers.orAll()),
				viewer: uint32(i),
				refine: v.Volume.outline != upright,
			})
		}
	}
}

// trim gives back the lists of a crowd that is long gone, and reports whether there was one.
func (p *pass) trim() bool {
	if !p.found.Ebbed() {
		return false
	}
	p.objects, p.bits, p.lists = nil, nil, nil
	return true
}

// scan tests every object in the table.
func (p *pass) scan(table *table) {
	for at, page := range table.entries.Pages {
		if first := at * len(page); page != nil {
			p.scanBlocks(blocksOf(page[:min(len(page), table.end-first)]), first)
		}
	}
}

func (p *pass) scanBlocks(blocks []block, firstID int) {
	p.stats.Tested += len(blocks) * blockLen
	for i := 0; ; i++ {
		if i += firstHit(blocks[i:], p.probes); i == len(blocks) {
			return
		}
		seen := p.refine(&blocks[i], p.probes)
		for rest := seen; rest != 0; rest &= rest - 1 {
			p.objects = append(p.objects, uint32(firstID+i*blockLen+bits.TrailingZeros32(rest)))
		}
		p.recordHits(seen, p.probes)
	}
}

// descend tests the objects below a node, for those of probes that reach it.
func (p *pass) descend(t *tree, at uint32, probes []probe) {
	n := t.nodes.At(at)
	p.stats.Nodes++
	start := len(p.probes)
	for i := range probes {
		if !probes[i].meets(&n.extent) {
			continue
		}
		probe := probes[i]
		if probe.refine {
			volume, rect := &p.volumes[probe.viewer], n.rect()
			if !volume.reaches(rect) {
				continue
			}
			probe.refine = !volume.reachesAll(rect)
		}
		p.probes = append(p.probes, probe)
	}
	switch near := p.probes[start:]; {
	case len(near) == 0:
	case n.branch:
		p.descend(t, n.refs[0], near)
		p.descend(t, n.refs[1], near)
	default:
		p.testLeaf(&t.blocks, n, near)
	}
	p.probes = p.probes[:start]
}

func (p *pass) testLeaf(pool *blockPool, leaf *node, probes []probe) {
	p.stats.Tested += int(leaf.count)
	for _, ref := range leaf.refs[:(leaf.count+blockLen-1)/blockLen] {
		if firstHit(pool.slice(ref), probes) != 0 {
			continue
		}
		b := pool.at(ref)
		seen := p.refine(b, probes)
		objects := p.objects
		for rest := seen; rest != 0; rest &= rest - 1 {
			objects = append(objects, b[bits.TrailingZeros32(rest)%blockLen].link)
		}
		p.objects = objects
		p.recordHits(seen, probes)
	}
}

// refine drops the hits that miss a viewer's true outline, and returns the
// entries that some viewer still sees.
func (p *pass) refine(b *block, probes []probe) (seen uint32) {
	for i := range probes {
		probe := &probes[i]
		if probe.refine {
			volume := &p.volumes[probe.viewer]
			for rest := probe.hits; rest != 0; rest &= rest - 1 {
				k := bits.TrailingZeros32(rest) % blockLen
				probe.hits &^= oneIf(!volume.reaches(b[k].rect())) << k
			}
		}
		seen |= probe.hits
	}
	return seen
}

// recordHits gives their bits to the objects just appended, which are the entries
// in seen, and adds them to the lists of the viewers that hit them.
func (p *pass) recordHits(seen uint32, probes []probe) {
	count := bits.OnesCount32(seen)
	ids := p.objects[len(p.objects)-count:]
	start := len(p.bits)
	p.bits = slices.Grow(p.bits, count*p.stride)[:start+count*p.stride]
	rows := p.bits[start:]
	clear(rows)
	for i := range probes {
		probe := &probes[i]
		if probe.hits == 0 {
			continue
		}
		word, bit := int(probe.viewer/wordBits), uint64(1)<<(probe.viewer%wordBits)
		list := &p.lists[probe.viewer]
		if probe.hits == seen {
			*list = append(*list, ids...)
			for ; word < len(rows); word += p.stride {
				rows[word] |= bit
			}
			continue
		}
		for rest := probe.hits; rest != 0; rest &= rest - 1 {
			row := bits.OnesCount32(seen & (rest&-rest - 1))
			rows[row*p.stride+word] |= bit
			*list = append(*list, ids[row])
		}
	}
}
