package random_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/random"
)

func Example() {
	w := ecs.NewWorld()
	dice := ecs.WriteResource[random.Source](w)
	*dice = random.New(7)
	fmt.Println(dice.IntN(6)+1, dice.Between(-1, 1), rand.New(dice).Perm(4))
	// Output: 6 0.7220461330448402 [2 1 0 3]
}

func TestTheZeroSourceIsSeededWithZero(t *testing.T) {
	var zero random.Source
	if zero != random.New(0) {
		t.Error("it differs from New(0)")
	}
	if a, b := zero.Uint64(), zero.Float64(); a != 0x38ffff682123e08a || b != 0.8856419373528862 {
		t.Errorf("it begins %#x, %v", a, b)
	}
}

func TestASourceCarriesOnFromItsText(t *testing.T) {
	source, read := random.New(3), random.Source{}
	source.Uint64()
	text, _ := source.MarshalText()
	if err := read.UnmarshalText(text); err != nil || read != source {
		t.Errorf("%s was read as %v: %v", text, read, err)
	}
	for _, bad := range []string{"", "12", strings.Repeat("x", 32), strings.Repeat("0", 34)} {
		if err := read.UnmarshalText([]byte(bad)); err == nil || read != source {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestDrawingAllocatesNothing(t *testing.T) {
	source := new(random.Source)
	if n := testing.AllocsPerRun(10, func() {
		local := random.New(uint64(source.IntN(6)))
		local.Between(0, 1)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
