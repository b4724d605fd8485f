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
type memoryWatch struct {
	heap    plumbing.HeapReader
	samples [2]metrics.Sample

	before     memoryCounts // the frame in progress, or up to a millisecond earlier
	readAt     time.Time
	collecting bool // a collection was under way then
}

func (m *memoryWatch) read() memoryCounts {
	m.samples[0].Name, m.samples[1].Name = "/gc/cycles/total:gc-cycles", "/sched/pauses/total/gc:seconds"
	metrics.Read(m.samples[:])
	counts := memoryCounts{Allocs: m.heap.Read(), cycles: int(m.samples[0].Value.Uint64())}
	for _, n := range m.samples[1].Value.Float64Histogram().Counts {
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
