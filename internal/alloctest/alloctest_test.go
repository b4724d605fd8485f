package alloctest_test

import (
	"testing"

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
