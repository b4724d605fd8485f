package visibility

import (
	"iter"
	"math/bits"
)

// Layers is a set of up to 32 groups, one bit each. A viewer sees only objects
// that share a layer with it. The zero value stands for [AllLayers], so that
// leaving the field out hides nothing.
type Layers uint32

// AllLayers holds every layer.
const AllLayers = ^Layers(0)

func (l Layers) orAll() Layers {
	if l == 0 {
		return AllLayers
	}
	return l
}

// ViewerID names a viewer from one cull to the next. The caller chooses it.
type ViewerID uint64

// Viewer is anything that looks at the world: a camera, a light, a mirror.
type Viewer struct {
	// ID finds the viewer in [Result.View] and [Result.Changes].
	ID ViewerID
	// Volume is the area it sees.
	Volume Volume
	// Layers is what it may see.
	Layers Layers
	// Order sorts [Result.Views], lowest first.
	Order int
	// Track asks for [Result.Changes]. Tracked viewers must have distinct IDs.
	Track bool
}

const wordBits = 64

// ViewerBits is the set of viewers that see an object. Bit i, which is bit i%64
// of word i/64, stands for the i-th viewer given to [Index.Cull].
type ViewerBits []uint64

// Has reports whether the viewer with the given bit is in the set.
func (b ViewerBits) Has(bit int) bool {
	word := uint(bit) / wordBits
	return word < uint(len(b)) && b[word]>>(uint(bit)%wordBits)&1 != 0
}

// Count returns how many viewers are in the set.
func (b ViewerBits) Count() int {
	count := 0
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the bits in the set, lowest first.
func (b ViewerBits) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i*wordBits + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
