package visibility

import (
	"math/bits"
	"slices"
)

// probe is a viewer as the block test sees it.
type probe struct {
	extent
	hits   uint32 // output: the entries of the block that meet the extent
	viewer uint32
	refine bool // the extent is not the whole test
}

// pass is one traversal: its viewers and what they have seen so far.
type pass struct {
	volumes []Volume
	probes  []probe

	objects []uint32
	bits    []uint64 // stride words for each of objects
	stride  int
	lists   [][]uint32 // by viewer
	stats   Stats
}

func (p *pass) begin(viewers []Viewer) {
	p.volumes, p.probes, p.objects, p.bits = p.volumes[:0], p.probes[:0], p.objects[:0], p.bits[:0]
	p.stride = (len(viewers) + wordBits - 1) / wordBits
	p.lists = extend(p.lists, len(viewers))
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

// scan tests every object in the table.
func (p *pass) scan(table []block) {
	p.stats.Tested += len(table) * blockLen
	for i := 0; ; i++ {
		if i += firstHit(table[i:], p.probes); i == len(table) {
			return
		}
		seen := p.refine(&table[i], p.probes)
		for rest := seen; rest != 0; rest &= rest - 1 {
			p.objects = append(p.objects, uint32(i*blockLen+bits.TrailingZeros32(rest)))
		}
		p.credit(seen, p.probes)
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

// credit gives their bits to the objects just appended, which are the entries
// in seen, and adds them to the lists of the viewers that hit them.
func (p *pass) credit(seen uint32, probes []probe) {
	count := bits.OnesCount32(seen)
	ids := p.objects[len(p.objects)-count:]
	start := len(p.bits)
	p.bits = slices.Grow(p.bits, count*p.stride)[:start+count*p.stride]
	rows := p.bits[start:]
	clear(rows)
	for i := range probes {
		probe := &probes[i]
		word, bit := int(probe.viewer/wordBits), uint64(1)<<(probe.viewer%wordBits)
		list := &p.lists[probe.viewer]
		for rest := probe.hits; rest != 0; rest &= rest - 1 {
			row := bits.OnesCount32(seen & (rest&-rest - 1))
			rows[row*p.stride+word] |= bit
			*list = append(*list, ids[row])
		}
	}
}

// firstHit returns the index of the first block that meets a probe, or
// len(blocks). It leaves that block's hits in the probes.
func firstHit(blocks []block, probes []probe) int {
	for i := range blocks {
		var seen uint32
		for j := range probes {
			probe := &probes[j]
			probe.hits = 0
			for k := range blocks[i] {
				probe.hits |= oneIf(probe.meets(&blocks[i][k].extent)) << k
			}
			seen |= probe.hits
		}
		if seen != 0 {
			return i
		}
	}
	return len(blocks)
}
