package render

import (
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/storage"
)

// rowSet is a two-level bitset, so that listing a few rows of a million is cheap
// and listing them all gives one range.
type rowSet struct {
	words   []uint64
	summary []uint64 // set for every word that is not zero
}

func (s *rowSet) grow(rows int) {
	s.words = storage.Lengthened(s.words, (rows+63)/64)
	s.summary = storage.Lengthened(s.summary, (len(s.words)+63)/64)
}

func (s *rowSet) add(row uint32) {
	s.words[row/64] |= 1 << (row % 64)
	s.summary[row/64/64] |= 1 << (row / 64 % 64)
}

func (s *rowSet) remove(row uint32) { s.words[row/64] &^= 1 << (row % 64) }

func (s *rowSet) clear() {
	for i, used := range s.summary {
		for ; used != 0; used &= used - 1 {
			s.words[i*64+bits.TrailingZeros64(used)] = 0
		}
	}
	clear(s.summary)
}

// appendRanges appends the set's runs of adjacent rows, lowest first.
func (s *rowSet) appendRanges(ranges []driver.Range) []driver.Range {
	for i, used := range s.summary {
		for ; used != 0; used &= used - 1 {
			at := i*64 + bits.TrailingZeros64(used)
			for word := s.words[at]; word != 0; word &= word + word&-word {
				start := bits.TrailingZeros64(word)
				first, count := uint32(at*64+start), uint32(bits.TrailingZeros64(^(word >> start)))
				if last := len(ranges) - 1; last >= 0 && ranges[last].First+ranges[last].Count == first {
					ranges[last].Count += count
				} else {
					ranges = append(ranges, driver.Range{First: first, Count: count})
				}
			}
		}
	}
	return ranges
}

// recycled returns s one longer, and its new last element as an earlier frame
// left it, so that the slices inside can be used again.
func recycled[T any](s []T) ([]T, *T) {
	if len(s) == cap(s) {
		var zero T
		s = append(s, zero)
	} else {
		s = s[:len(s)+1]
	}
	return s, &s[len(s)-1]
}
