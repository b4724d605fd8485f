package plumbing

import (
	"runtime"
	"time"

	"github.com/tandem2d/tandem/internal/finetime"
)

// Meter counts what a world's code uses up and meets with, wherever that is called from.
// Whoever times a span calls Skip before it and Take after. A world has one, for serial code.
type Meter struct {
	// Running says that a profiled frame is in progress.
	Running bool
	// Shared says that systems are running side by side. Nobody may Take, and a query
	// counts in the tally of the system that its handle was made for, if any.
	Shared  bool
	_       [64]byte // workers read the two above while others write the tally
	Queries QueryTally
	Events  Events
	Cost    CountingCost

	counting  bool
	allocated Allocs // at the last Take
	unclaimed Usage
}

// CountingCost is how much longer a frame took because its allocations were counted.
type CountingCost struct {
	// Stopped is spent between spans, in reading the counts.
	Stopped time.Duration
	// Alone is spent by systems that could have run beside others.
	Alone time.Duration
}

// Usage is what a span used besides time.
type Usage struct {
	Queries Queries
	// Allocs is known only if Counted.
	Allocs  Allocs
	Counted bool
}

// Start begins a frame. Counting allocations stops the world for some 10 µs a span, so it is for few
// frames. Package runtime/metrics would not, but it learns of small objects only by the hundred.
func (m *Meter) Start(counting bool) {
	m.Running, m.counting, m.Events, m.Cost = true, counting, Events{}, CountingCost{}
	m.Take()
	m.unclaimed = Usage{Counted: counting}
}

// Counting reports whether allocations are being counted.
func (m *Meter) Counting() bool { return m.counting }

// Take returns what has been used since the last Take or Skip.
func (m *Meter) Take() Usage {
	used := Usage{Queries: m.Queries.Take(), Counted: m.counting}
	if m.counting {
		used.Allocs = m.takeAllocs()
	}
	return used
}

func (m *Meter) takeAllocs() Allocs {
	var stats runtime.MemStats
	start, earlier := finetime.Now(), m.allocated
	runtime.ReadMemStats(&stats)
	m.Cost.Stopped += finetime.Since(start)
	m.allocated = Allocs{int(stats.Mallocs), int(stats.TotalAlloc)}
	return m.allocated.Since(earlier)
}

// Skip is Take for what belongs to no span.
func (m *Meter) Skip() {
	used := m.Take()
	m.unclaimed.Queries.Add(used.Queries)
	m.unclaimed.Allocs.Add(used.Allocs)
}

// Stop ends the frame, and returns all that was skipped.
func (m *Meter) Stop() Usage {
	m.Skip()
	m.Running, m.counting = false, false
	return m.unclaimed
}

// Allocs counts allocations on the heap.
type Allocs struct{ Objects, Bytes int }

// Add adds more.
func (a *Allocs) Add(more Allocs) { a.Objects, a.Bytes = a.Objects+more.Objects, a.Bytes+more.Bytes }

// Since returns the growth from an earlier reading.
func (a Allocs) Since(earlier Allocs) Allocs {
	return Allocs{a.Objects - earlier.Objects, a.Bytes - earlier.Bytes}
}
