package render

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRadixSortAgreesWithAStableComparisonSort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var s sorter
	for range 400 {
		base, serialShift, orderShift := random.Uint64N(3)<<40, 2+random.IntN(63), random.IntN(34)
		commands, want := make([]command, random.IntN(1<<random.IntN(10))), []uint32{}
		depths := make([]depth, random.IntN(2)*random.IntN(len(commands)+1))
		for i := range depths {
			depths[i] = random.Uint32() >> random.IntN(33) >> 1
		}
		depthOf := func(place uint32) depth {
			switch {
			case commands[place].serial == 0:
				return math.MaxUint32
			case int(place) < len(depths):
				return depths[place]
			}
			return 0
		}
		for i := range commands {
			commands[i] = command{serial: base + random.Uint64()>>serialShift, order: int32(random.Uint32()) >> orderShift}
			if random.IntN(10) == 0 {
				commands[i].serial = 0
			}
			want = append(want, uint32(i))
		}
		slices.SortStableFunc(want, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(commands[a].order, commands[b].order), cmp.Compare(depthOf(a), depthOf(b)), cmp.Compare(commands[a].serial-1, commands[b].serial-1))
		})
		if got := s.sort(commands, depths); !slices.EqualFunc(got, want, func(entry uint64, place uint32) bool { return uint32(entry) == place }) {
			t.Fatalf("%d commands with serials shifted by %d and orders by %d are out of order", len(commands), serialShift, orderShift)
		}
	}
}
