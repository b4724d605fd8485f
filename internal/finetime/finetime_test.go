package finetime

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTicksConvertExactlyAfterAYear(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, perSecond := range []int64{10_000_000, 3_000_000_000} {
		ticks := int64(year/time.Second)*perSecond + perSecond/1_000_000
		if got := ticksToDuration(ticks, perSecond); got != year+time.Microsecond {
			t.Errorf("a year and a microsecond at %d Hz is %v", perSecond, got)
		}
	}
}

func TestASimulatedClockIsToldFromTheRealOne(t *testing.T) {
	if isSimulated(time.Now()) {
		t.Error("the real clock passes for a simulated one")
	}
	synctest.Test(t, func(t *testing.T) {
		start := Now()
		if time.Sleep(time.Hour); !isSimulated(time.Now()) || Since(start) != time.Hour {
			t.Errorf("a simulated hour takes %v", Since(start))
		}
	})
}
