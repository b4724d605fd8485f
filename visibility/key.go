package visibility

import (
	"math"
	"math/bits"
)

// key orders objects so that those of like size and place are neighbours. From
// the top, its bits are the width class, the height class, the centre along a
// Z-order curve, and the id, which separates objects that coincide. Keys only
// decide what is grouped with what: any grouping culls correctly.
type key struct {
	place uint64
	id    uint32
}

const (
	placeBits = 64
	classBits = 6
	cellBits  = (placeBits - 2*classBits) / 2

	// A class spans four powers of two, so the classes cover all of float32.
	classOctaves = 4
	topClass     = 1<<classBits - 1

	mantissaBits = 23
	exponentBias = 127

	// finest is the least size, relative to the distance from the origin, for
	// which a centre counted in cells of the size's class still fits in cellBits.
	finest = 1.0 / (1 << (cellBits - 1 - classOctaves))
)

func keyOf(e *extent, id uint32) key {
	x, y := float32(e.minX/2)+float32(e.maxX/2), float32(e.minY/2)+float32(e.maxY/2)
	least := max(sizeClass(x*finest), sizeClass(y*finest))
	wide, tall := max(sizeClass(e.maxX-e.minX), least), max(sizeClass(e.maxY-e.minY), least)
	fine, coarse := min(wide, tall), max(wide, tall)
	if coarse-fine <= 1 {
		// Each pair of classes in use is one more subtree for a viewer to search.
		wide, tall, fine = coarse, coarse, coarse
	}
	place := uint64(wide<<classBits|tall) << (2 * cellBits)
	if fine < topClass {
		place |= spread(cell(x, fine, wide))<<1 | spread(cell(y, fine, tall))
	}
	return key{place, id}
}

// sizeClass returns the class of size's magnitude; topClass if it is not finite.
func sizeClass(size float32) uint32 {
	return uint32(uint8(math.Float32bits(size)>>mantissaBits)) / classOctaves
}

// cell counts a coordinate in units of the least size in class unit. It drops
// the digits finer than class own, since sorting long objects by small offsets
// along their length would not separate them.
func cell(coordinate float32, unit, own uint32) uint32 {
	perUnit := math.Float32frombits((2*exponentBias - unit*classOctaves) << mantissaBits)
	count := uint32(int32(coordinate*perUnit)+1<<(cellBits-1)) % (1 << cellBits)
	dropped := (own - unit) * classOctaves
	return count >> dropped << dropped
}

// spread moves bit i of v to bit 2i.
func spread(v uint32) uint64 {
	x := uint64(v)
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f0f0f0f0f
	x = (x | x<<2) & 0x3333333333333333
	return (x | x<<1) & 0x5555555555555555
}

// shared returns how many leading bits k and o have in common.
func (k key) shared(o key) uint8 {
	if k.place != o.place {
		return uint8(bits.LeadingZeros64(k.place ^ o.place))
	}
	return placeBits + uint8(bits.LeadingZeros32(k.id^o.id))
}

// bit returns the bit that follows the first depth.
func (k key) bit(depth uint8) uint32 {
	if depth < placeBits {
		return uint32(k.place << depth >> 63)
	}
	return k.id << (depth - placeBits) >> 31
}
