package storage

import "math/bits"

// Bits is a set of small ids, at a bit each.
type Bits []uint64

// Put adds an id or takes it out, and reports whether that changed the set.
func (b *Bits) Put(id int, in bool) bool {
	if was := id/64 < len(*b) && (*b)[id/64]&(1<<(id%64)) != 0; was == in {
		return false
	}
	*b = Lengthened(*b, id/64+1)
	(*b)[id/64] ^= 1 << (id % 64)
	return true
}

// Seek returns the nearest id that is in b and not in except, or -1. It looks from
// an id upwards if step is 1, and downwards if it is -1, at 64 ids at a time.
func (b Bits) Seek(from, step int, except Bits) int {
	if step < 0 {
		from = min(from, 64*len(b)-1)
	}
	if from < 0 {
		return -1
	}
	ahead := full << (from % 64)
	if step < 0 {
		ahead = full >> (63 - from%64)
	}
	for at := from / 64; uint(at) < uint(len(b)); at, ahead = at+step, full {
		word := b[at] & ahead
		if at < len(except) {
			word &^= except[at]
		}
		switch {
		case word == 0:
		case step < 0:
			return 64*at + bits.Len64(word) - 1
		default:
			return 64*at + bits.TrailingZeros64(word)
		}
	}
	return -1
}
