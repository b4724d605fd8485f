package render

import (
	"math"
	"math/bits"

	"github.com/tandem2d/tandem/internal/storage"
)

const (
	maxDigitBits = 11
	// fewCommands is the length up to which inserting beats counting.
	fewCommands = 32
)

// sorter is a stable radix sort of commands by order, then depth, then age. It moves 8-byte
// entries rather than commands, and spends time only on the bits in which a
// frame's keys differ: two passes for a million entities of one order.
type sorter struct {
	entries, spare []uint64 // a key in the high half, a command's place in the low
	counts         [1 << maxDigitBits]uint32
}

// sort returns entries whose low halves are the commands' places, in drawing order.
// Depths go by place too, and those beyond its end are 0.
func (s *sorter) sort(commands []command, depths []depth) []uint64 {
	s.entries, s.spare = storage.Lengthened(s.entries, len(commands)), storage.Lengthened(s.spare, len(commands))
	if len(depths) == 0 && s.keepOrder(commands) {
		return s.entries[:len(commands)]
	}
	// Taking one from the serials sends the zero Entity to the far end, where it is clamped.
	oldest, youngest := uint64(math.MaxUint64), uint64(0)
	lowest, highest := int32(math.MaxInt32), int32(math.MinInt32)
	for i := range commands {
		c := &commands[i]
		oldest, youngest = min(oldest, c.serial-1), max(youngest, c.serial)
		lowest, highest = min(lowest, c.order), max(highest, c.order)
		s.entries[i] = uint64(i)
	}
	oldest = min(oldest, youngest)

	for shift, width := 0, bits.Len64(youngest-oldest); shift < width; shift += 32 {
		for i, entry := range s.entries[:len(commands)] {
			age := min(commands[uint32(entry)].serial-1, youngest) - oldest
			s.entries[i] = age>>shift<<32 | uint64(uint32(entry))
		}
		s.byKey(len(commands), min(width-shift, 32))
	}
	if len(depths) > 0 {
		s.byDepth(commands, depths)
	}
	if highest > lowest {
		for i, entry := range s.entries[:len(commands)] {
			s.entries[i] = uint64(uint32(commands[uint32(entry)].order-lowest))<<32 | uint64(uint32(entry))
		}
		s.byKey(len(commands), bits.Len32(uint32(highest-lowest)))
	}
	return s.entries[:len(commands)]
}

func (s *sorter) byDepth(commands []command, depths []depth) {
	for i, entry := range s.entries[:len(commands)] {
		var key depth
		if place := int(uint32(entry)); commands[place].serial == 0 {
			key = math.MaxUint32
		} else if place < len(depths) {
			key = depths[place]
		}
		s.entries[i] = uint64(key)<<32 | uint64(uint32(entry))
	}
	s.byKey(len(commands), 32)
}

// keepOrder reports whether the commands are in drawing order already, as those of
// a scanned table often are, and if so has listed them.
func (s *sorter) keepOrder(commands []command) bool {
	order, age := int32(math.MinInt32), uint64(0)
	for i := range commands {
		c := &commands[i]
		if c.order < order || c.order == order && c.serial-1 < age {
			return false
		}
		order, age, s.entries[i] = c.order, c.serial-1, uint64(i)
	}
	return true
}

// byKey sorts the first n entries by keys of the given width.
func (s *sorter) byKey(n, width int) {
	if n <= fewCommands {
		insertByKey(s.entries[:n])
		return
	}
	passes := (width + maxDigitBits - 1) / maxDigitBits
	digitBits := (width + passes - 1) / passes
	mask := uint64(1<<digitBits-1) % uint64(len(s.counts))
	for pass := range passes {
		from, to, shift := s.entries[:n], s.spare[:n], uint(32+pass*digitBits)%64
		clear(s.counts[:mask+1])
		for _, entry := range from {
			s.counts[entry>>shift&mask]++
		}
		var start uint32
		for digit, count := range s.counts[:mask+1] {
			s.counts[digit], start = start, start+count
		}
		for _, entry := range from {
			next := &s.counts[entry>>shift&mask]
			to[*next] = entry
			*next++
		}
		s.entries, s.spare = s.spare, s.entries
	}
}

func insertByKey(entries []uint64) {
	for i, entry := range entries {
		for ; i > 0 && entries[i-1]>>32 > entry>>32; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = entry
	}
}
