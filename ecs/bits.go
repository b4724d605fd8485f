package ecs

import "math/bits"

const allBits = ^uint64(0)

// mask is a set of component types.
type mask [maxTypes / 64]uint64

func (m *mask) has(t *Type) bool { return m[t.id>>6]&(1<<(t.id&63)) != 0 }
func (m *mask) add(t *Type)      { m[t.id>>6] |= 1 << (t.id & 63) }
func (m *mask) remove(t *Type)   { m[t.id>>6] &^= 1 << (t.id & 63) }

func (m *mask) and(other *mask) (both mask) {
	for i := range m {
		both[i] = m[i] & other[i]
	}
	return both
}

// bitset is a fixed-size set of small numbers.
type bitset []uint64

func (b bitset) has(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }
func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int)   { b[i>>6] &^= 1 << (i & 63) }

// take removes i and reports whether it was there.
func (b bitset) take(i int) bool {
	word, bit := &b[i>>6], uint64(1)<<(i&63)
	had := *word&bit != 0
	*word &^= bit
	return had
}

// sized returns b with room for the numbers below n.
func (b bitset) sized(n int) bitset {
	if missing := (n+63)>>6 - len(b); missing > 0 {
		return append(b, make(bitset, missing)...)
	}
	return b
}

// next returns the smallest member that is at least from, or -1.
func (b bitset) next(from int) int {
	word := from >> 6
	if word >= len(b) {
		return -1
	}
	if rest := b[word] >> (from & 63); rest != 0 {
		return from + bits.TrailingZeros64(rest)
	}
	for i, members := range b[word+1:] {
		if members != 0 {
			return (word+1+i)<<6 + bits.TrailingZeros64(members)
		}
	}
	return -1
}

// addRange adds lo to hi-1, of which there must be at least one.
func (b bitset) addRange(lo, hi int) {
	first, last := lo>>6, (hi-1)>>6
	b[first] |= span(first, lo, hi)
	if first == last {
		return
	}
	b[last] |= span(last, lo, hi)
	for whole := b[first+1 : last]; len(whole) > 0; whole = whole[1:] {
		whole[0] = allBits
	}
}

func (b bitset) removeRange(lo, hi int) {
	for word := lo >> 6; word<<6 < hi; word++ {
		b[word] &^= span(word, lo, hi)
	}
}

// addShifted adds the members of other, which are all below n, each increased by offset.
func (b bitset) addShifted(other bitset, offset, n int) {
	first, shift := offset>>6, offset&63
	for i, members := range other[:(n+63)>>6] {
		b[first+i] |= members << shift
		if spill := members >> (64 - shift); spill != 0 {
			b[first+i+1] |= spill
		}
	}
}

// runEnd returns the smallest number above the member lo that is not a member.
func (b bitset) runEnd(lo int) int {
	hi := lo + ones(b[lo>>6], lo&63)
	for more := hi&63 == 0; more && hi>>6 < len(b); {
		n := ones(b[hi>>6], 0)
		hi, more = hi+n, n == 64
	}
	return hi
}

// span returns the bits of the given word that stand for lo to hi-1.
func span(word, lo, hi int) uint64 {
	base := word << 6
	return allBits << max(lo-base, 0) &^ (allBits << min(hi-base, 64))
}

// ones counts the set bits of word from bit start up to the first clear one.
func ones(word uint64, start int) int { return bits.TrailingZeros64(^(word >> start)) }
