package plumbing

import "runtime/metrics"

// Meter counts what a world's code uses up and meets with, wherever that is called from.
// Whoever times a span calls Skip before it and Take after. A world has one, for serial code.
type Meter struct {
	// Running says that a profiled frame is in progress.
	Running bool
	// Shared says that systems are running side by side. Nobody may Take, and a query
	// counts in the tally of the system that its handle was made for, if any.
	Shared  bool
	Queries QueryTally
	Events  Events

	sampling  bool
	heap      HeapReader
	allocated Allocs // at the last Take
	unclaimed Usage
}

// Usage is what a span used besides time.
type Usage struct {
	Queries Queries
	// Allocs is known only if Sampled.
	Allocs  Allocs
	Sampled bool
}

// Start begins a frame. Counting allocations takes a microsecond a span, so it is for sampled frames.
func (m *Meter) Start(sampling bool) {
	m.Running, m.sampling, m.Events = true, sampling, Events{}
	m.Take()
	m.unclaimed = Usage{Sampled: sampling}
}

// Sampling reports whether allocations are being counted.
func (m *Meter) Sampling() bool { return m.sampling }

// Take returns what has been used since the last Take or Skip.
func (m *Meter) Take() Usage {
	used := Usage{Queries: m.Queries.Take(), Sampled: m.sampling}
	if m.sampling {
		now := m.heap.Read()
		used.Allocs, m.allocated = now.Since(m.allocated), now
	}
	return used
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
	m.Running, m.sampling = false, false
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

// HeapReader reads the process's allocations without stopping the world. The runtime
// publishes small ones only as each block of 8 kB or so fills.
type HeapReader struct{ samples [3]metrics.Sample }

// Read returns the allocations so far.
func (h *HeapReader) Read() Allocs {
	s := &h.samples
	s[0].Name, s[1].Name, s[2].Name = "/gc/heap/allocs:objects", "/gc/heap/tiny/allocs:objects", "/gc/heap/allocs:bytes"
	metrics.Read(s[:])
	return Allocs{int(s[0].Value.Uint64() + s[1].Value.Uint64()), int(s[2].Value.Uint64())}
}

// Event is something that may make one frame much slower than those around it.
type Event uint8

// The events, in the order in which a hitch lists them.
const (
	TextureDecoded Event = iota
	FileOpened
	ShaderCompiled
	BackendRebuilt
	BodyCreated
	BodyDestroyed
	EntitySpawned
	EntityDestroyed
	TableGrown
	StepRun
	EventCount
)

// SmallTable is the most rows of a table whose growth is no event.
const SmallTable = 1024

// Events holds how often each event happened in a frame, and the name of its first subject.
type Events [EventCount]struct {
	Count int
	Name  string
}

// Note counts an event so many times. The name may be empty.
func (e *Events) Note(event Event, times int, name string) {
	if e[event].Count == 0 {
		e[event].Name = name
	}
	e[event].Count += times
}
