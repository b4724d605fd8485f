package profile

import (
	"math"
	"math/bits"
	"time"
)

// Each doubling of a duration is split into 32 buckets, so a percentile is
// within 1.6% of the truth. The last bucket starts at about 18 minutes.
const (
	mantissaBits = 5
	bucketCount  = 36 << mantissaBits
)

// histogram holds any number of durations in a fixed size.
type histogram struct {
	count        int
	sum, longest time.Duration
	buckets      [bucketCount]uint32
}

func bucketOf(d time.Duration) int {
	shift := max(bits.Len64(uint64(d))-mantissaBits-1, 0)
	return min(shift<<mantissaBits+int(d>>shift), bucketCount-1)
}

func middleOf(bucket int) time.Duration {
	shift := max(bucket>>mantissaBits-1, 0)
	return time.Duration(bucket-shift<<mantissaBits)<<shift + 1<<shift/2
}

func (h *histogram) add(d time.Duration, times int) {
	h.count += times
	h.sum += d * time.Duration(times)
	h.longest = max(h.longest, d)
	h.buckets[bucketOf(d)] += uint32(times)
}

// percentile returns the smallest duration that the given fraction of all do not exceed.
func (h *histogram) percentile(fraction float64) time.Duration {
	rank := int(math.Ceil(fraction * float64(h.count)))
	for bucket := range h.buckets {
		if rank -= int(h.buckets[bucket]); rank <= 0 {
			return min(middleOf(bucket), h.longest)
		}
	}
	return h.longest
}

func (h *histogram) times() Times {
	return Times{h.sum / time.Duration(max(h.count, 1)), h.percentile(0.5), h.percentile(0.99), h.longest}
}
