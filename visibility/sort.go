package visibility

import (
	"slices"

	"github.com/tandem2d/tandem/internal/storage"
)

const (
	digitBits = 8
	// fewIDs is the length below which comparing beats counting.
	fewIDs = 64
)

// idSorter is a radix sort that keeps its scratch space.
type idSorter struct{ scratch []uint32 }

func (s *idSorter) sort(ids []uint32) {
	if len(ids) < fewIDs {
		slices.Sort(ids)
		return
	}
	s.scratch = storage.Lengthened(s.scratch, len(ids))
	from, to := ids, s.scratch[:len(ids)]
	for shift, largest := uint(0), slices.Max(ids); largest>>shift != 0; shift += digitBits {
		var next [1 << digitBits]int
		for _, id := range from {
			next[uint8(id>>shift)]++
		}
		start := 0
		for digit := range next {
			next[digit], start = start, start+next[digit]
		}
		for _, id := range from {
			to[next[uint8(id>>shift)]] = id
			next[uint8(id>>shift)]++
		}
		from, to = to, from
	}
	copy(ids, from)
}
