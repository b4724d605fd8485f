package visibility

const pageLen = 64

// blockPool hands out vacant blocks. It grows a page at a time, so it never
// copies and keeps little spare.
type blockPool struct {
	pages [][]block // slices, since the nil check of an array pointer would be a cache miss
	made  uint32
	free  []uint32
}

func (p *blockPool) at(ref uint32) *block { return &p.pages[ref/pageLen][ref%pageLen] }

// slice returns a slice of the one block at ref.
func (p *blockPool) slice(ref uint32) []block { return p.pages[ref/pageLen][ref%pageLen:][:1] }

func (p *blockPool) get() uint32 {
	if last := len(p.free) - 1; last >= 0 {
		ref := p.free[last]
		p.free = p.free[:last]
		return ref
	}
	if p.made%pageLen == 0 {
		p.pages = append(p.pages, make([]block, pageLen))
	}
	p.made++
	return p.made - 1
}

// put takes back a block whose entries are all vacant.
func (p *blockPool) put(ref uint32) { p.free = append(p.free, ref) }
