// Package finetime is a clock for timing microseconds. Go's own ticks only every
// 0.5 to 15.6 ms on Windows, where this one reads the performance counter.
package finetime

import "time"

// ticksToDuration divides first, since ticks times a billion overflows within the hour.
func ticksToDuration(ticks, perSecond int64) time.Duration {
	return time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond)*time.Second/time.Duration(perSecond)
}

// isSimulated tells the clock of package synctest, which has no monotonic reading, from the real one.
func isSimulated(now time.Time) bool { return now == now.Round(0) } //nolint:staticcheck // Equal ignores that reading
