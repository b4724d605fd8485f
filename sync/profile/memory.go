package profile

import (
	"runtime/metrics"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// memoryCounts are the process's so far.
type memoryCounts struct {
	plumbing.Allocs
	cycles, pauses int // of the garbage collector
}

// memoryWatch follows the heap from frame to frame without stopping the world, as ReadMemStats would.
// The runtime publishes small allocations only as each block of 8 kB or so fills.
type memoryWatch struct {
	samples [5]metrics.Sample

	before     memoryCounts // the frame in progress, or up to a millisecond earlier
	readAt     time.Time
	collecting bool // a collection was under way then
}

func (m *memoryWatch) read() memoryCounts {
	s := &m.samples
	s[0].Name, s[1].Name, s[2].Name = "/gc/heap/allocs:objects", "/gc/heap/tiny/allocs:objects", "/gc/heap/allocs:bytes"
	s[3].Name, s[4].Name = "/gc/cycles/total:gc-cycles", "/sched/pauses/total/gc:seconds"
	metrics.Read(s[:])
	number := func(i int) int { return int(s[i].Value.Uint64()) }
	counts := memoryCounts{Allocs: plumbing.Allocs{Objects: number(0) + number(1), Bytes: number(2)}, cycles: number(3)}
	for _, n := range s[4].Value.Float64Histogram().Counts {
		counts.pauses += int(n)
	}
	return counts
}

// beginFrame skips a reading while the last is fresh, since it would weigh on very short frames.
func (m *memoryWatch) beginFrame(start time.Time) {
	if start.Sub(m.readAt) >= time.Millisecond {
		m.readAt = start
		m.update()
	}
}

// update relies on a collection's first pause coming before it is counted as a cycle.
func (m *memoryWatch) update() memoryCounts {
	now := m.read()
	m.collecting = now.cycles == m.before.cycles && (m.collecting || now.pauses != m.before.pauses)
	m.before = now
	return now
}

// inFrame returns what the frame in progress has allocated, and whether it has met the collector.
func (m *memoryWatch) inFrame() (_ plumbing.Allocs, collected bool) {
	now := m.read()
	return now.Since(m.before.Allocs), m.collecting || now.pauses != m.before.pauses
}
