package storage

import "math/bits"

const full = ^uint64(0)

// IDs hands out the lowest id that is not in use, from 0 up, so that what lives gathers
// in the first pages of an [Array]. It takes a bit for each id.
type IDs struct {
	used   []uint64
	filled []uint64 // by word of used: it is full
	low    int      // the words of used before this are full
	count  int
}

// Len returns how many ids are in use.
func (s *IDs) Len() int { return s.count }

// Used returns the ids in use, for reading.
func (s *IDs) Used() Bits { return s.used }

// Has reports whether an id is in use.
func (s *IDs) Has(id uint32) bool { return int(id/64) < len(s.used) && s.used[id/64]&(1<<(id%64)) != 0 }

// Take returns an id.
func (s *IDs) Take() uint32 {
	if s.low == len(s.used) || s.used[s.low] == full {
		s.seek()
	}
	word := s.used[s.low]
	s.store(word|(word+1), 1)
	return uint32(s.low*64 + bits.TrailingZeros64(^word))
}

// TakeRun returns from 1 to n adjacent ids, which lie in one page of an [Array].
func (s *IDs) TakeRun(n int) (first uint32, count int) {
	if s.low == len(s.used) || s.used[s.low] == full {
		s.seek()
	}
	word := s.used[s.low]
	start := bits.TrailingZeros64(^word)
	count = min(bits.TrailingZeros64(word>>start), 64-start, n)
	s.store(word|(1<<count-1)<<start, count)
	return uint32(s.low*64 + start), count
}

func (s *IDs) store(word uint64, taken int) {
	if s.used[s.low] = word; word == full {
		s.filled[s.low>>6] |= 1 << (s.low & 63)
	}
	s.count += taken
}

// seek moves low to the first word with room.
func (s *IDs) seek() {
	at := s.low / 64
	for at < len(s.filled) && s.filled[at] == full {
		at++
	}
	if at == len(s.filled) {
		s.filled = append(s.filled, 0)
	}
	if s.low = at*64 + bits.TrailingZeros64(^s.filled[at]); s.low == len(s.used) {
		s.used = append(s.used, 0)
	}
}

// Put takes a given id, which is not in use.
func (s *IDs) Put(id uint32) {
	(*Bits)(&s.used).Put(int(id), true)
	(*Bits)(&s.filled).Put(int(id/64), s.used[id/64] == full)
	s.filled = Lengthened(s.filled, int(id/64/64)+1)
	s.count++
}

// Free takes back an id that is in use.
func (s *IDs) Free(id uint32) { s.FreeRun(id, 1) }

// FreeRun takes back adjacent ids, which must not cross a multiple of 64.
func (s *IDs) FreeRun(first uint32, count int) {
	at := int(first / 64)
	s.used[at] &^= (1<<uint(count) - 1) << (first % 64)
	s.filled[at>>6] &^= 1 << (at & 63)
	s.low, s.count = min(s.low, at), s.count-count
}

// End returns one more than the highest id in use.
func (s *IDs) End() int {
	last := len(s.used) - 1
	for last >= 0 && s.used[last] == 0 {
		last--
	}
	if s.used = s.used[:last+1]; last < 0 {
		return 0
	}
	return last*64 + bits.Len64(s.used[last])
}
