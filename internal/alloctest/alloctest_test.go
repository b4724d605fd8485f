package alloctest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem2d/tandem/internal/alloctest"
)

func TestEveryAllocationOfTheSecondCallCounts(t *testing.T) {
	for want := range 3 {
		var kept []*byte
		got := alloctest.Count(func() {
			if kept == nil {
				kept = make([]*byte, want)
			}
			for i := range kept {
				kept[i] = new(byte)
			}
		})
		if got != want {
			t.Errorf("counted %d allocations, want %d", got, want)
		}
	}
}

func TestTheCachesOfTypeAssertionsDoNotCount(t *testing.T) {
	values, rounds, stringers := []any{time.Second, time.May}, 1, 0
	got := alloctest.Count(func() {
		for range rounds {
			for _, v := range values {
				if _, ok := v.(fmt.Stringer); ok {
					stringers++
				}
				switch v.(type) {
				case error:
				case fmt.Stringer:
					stringers++
				}
			}
		}
		rounds = 100_000 // so that it is the counted call which fills them
	})
	if got != 0 || stringers != 400_004 {
		t.Errorf("counted %d allocations in %d assertions, want 0 in 400004", got, stringers)
	}
}
