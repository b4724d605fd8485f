package visibility

import (
	"math/bits"
	"slices"

	"github.com/tandem2d/tandem/internal/storage"
)

// idSet is a bitset that lists its used words, so that emptying it costs what
// it holds.
type idSet struct {
	words []uint64
	used  []uint32 // has the capacity to list every word
}

// reserve makes room for the ids below limit.
func (s *idSet) reserve(limit int) {
	s.words = storage.Lengthened(s.words, (limit+wordBits-1)/wordBits)
	s.used = slices.Grow(s.used, len(s.words)-len(s.used))
}

func (s *idSet) empty() bool { return len(s.used) == 0 }

func (s *idSet) has(id uint32) bool { return s.words[id/wordBits]>>(id%wordBits)&1 != 0 }

func (s *idSet) add(id uint32) {
	word := &s.words[id/wordBits]
	if *word == 0 {
		s.used = append(s.used, id/wordBits)
	}
	*word |= 1 << (id % wordBits)
}

// pop takes an id out of the set, which must not be empty.
func (s *idSet) pop() uint32 {
	last := len(s.used) - 1
	word := &s.words[s.used[last]]
	id := s.used[last]*wordBits + uint32(bits.TrailingZeros64(*word))
	if *word &= *word - 1; *word == 0 {
		s.used = s.used[:last]
	}
	return id
}

func (s *idSet) clear() {
	for _, i := range s.used {
		s.words[i] = 0
	}
	s.used = s.used[:0]
}
