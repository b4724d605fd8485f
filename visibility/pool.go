package visibility

import (
	"unsafe"

	"github.com/tandem2d/tandem/internal/storage"
)

// blockPool hands out vacant blocks.
type blockPool struct {
	entries storage.Array[entry]
	refs    storage.IDs
}

func (p *blockPool) at(ref uint32) *block {
	return (*block)(unsafe.Pointer(p.entries.At(ref * blockLen)))
}

// slice returns a slice of the one block at ref.
func (p *blockPool) slice(ref uint32) []block { return unsafe.Slice(p.at(ref), 1) }

func (p *blockPool) get() uint32 {
	ref := p.refs.Take()
	p.entries.Make(ref * blockLen)
	return ref
}

// put takes back a block whose entries are all vacant.
func (p *blockPool) put(ref uint32) { p.refs.Free(ref) }
