package profile

import (
	"runtime"
	"time"
)

// Report sums up the frames since a recorder's last Reset. Every figure is for
// one frame, and a mean unless it says otherwise.
type Report struct {
	Frames int `json:"frames"`
	// HeapBytes is the live heap when the report was made.
	HeapBytes uint64      `json:"heap_bytes"`
	Frame     FrameReport `json:"frame"`
	// Passes ends with the row named [Other].
	Passes []PassReport `json:"passes"`
	// Findings has the costliest first.
	Findings []Finding `json:"findings"`
	// Hitches holds the slowest of them, up to 8, the slowest first.
	Hitches []Hitch `json:"hitches"`

	// For the plots of a page.
	history   []Moment
	durations *histogram
}

// Times describes how long something takes in a frame. The percentiles are within 2%.
type Times struct {
	Mean time.Duration `json:"mean_ns"`
	P50  time.Duration `json:"p50_ns"`
	P99  time.Duration `json:"p99_ns"`
	Max  time.Duration `json:"max_ns"`
}

// FrameReport describes the frame as a whole.
type FrameReport struct {
	Times
	// Allocations and garbage collection are those of the whole process.
	Allocs     float64       `json:"allocs"`
	AllocBytes float64       `json:"alloc_bytes"`
	GCPause    time.Duration `json:"gc_pause_ns"`
	// GCCycles counts the collections in all frames, and GCMaxPause is the longest pause of the last 256.
	GCCycles     int           `json:"gc_cycles"`
	GCMaxPause   time.Duration `json:"gc_max_pause_ns"`
	Steps        float64       `json:"steps"`
	DroppedSteps float64       `json:"dropped_steps"`
	DrawCalls    float64       `json:"draw_calls"`
	// GPUTime is 0 where the renderer cannot measure it.
	GPUTime time.Duration `json:"gpu_ns"`
}

// PassReport describes one pass or system, with all its runs in a frame added up.
type PassReport struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Times
	Visited float64 `json:"visited"`
	Sent    float64 `json:"sent"`
	Bytes   float64 `json:"bytes"`
	// Allocs and AllocBytes are what the process allocated while it ran. They are counted in some frames,
	// so a steady rate is exact and a burst may be missed. Those of queries stay with the caller, and those of
	// handlers and queued commands go to [Other].
	//
	// Counting stops the world, for a time that is left out of the frame's. It is done in the first four
	// frames, and then at most every thirteenth and for at most 0.5% of the time. Parallel systems that
	// allocate take turns to run alone in those frames.
	Allocs     float64 `json:"allocs"`
	AllocBytes float64 `json:"alloc_bytes"`
	// Queries counts the physics queries that it asked. Their time is in the row physics.query, not in this one.
	// The count is exact. The time is an estimate, since short queries are timed only once in about 10 µs,
	// and queries on several workers count for what they add to the frame. On an overloaded machine, most of
	// the time spent off the processor stays in this row.
	Queries   float64       `json:"queries"`
	QueryTime time.Duration `json:"query_ns"`
}

// Report returns the statistics so far. It runs the garbage collector to
// measure the live heap, so it is not for every frame: [Recorder.Recent] is.
func (r *Recorder) Report() Report {
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	p, report := &r.periods[run], r.sumUp(run, nil)
	report.Findings, report.Hitches = r.word(r.analyze(run, nil)), r.hitchesAt(r.appendHitches(nil, run))
	report.durations = new(p.whole)
	for _, moment := range r.History() {
		report.history = append(report.history, moment)
	}

	f := &report.Frame
	f.Allocs, f.AllocBytes = p.mean(int(now.Mallocs-r.since.Mallocs)), p.mean(int(now.TotalAlloc-r.since.TotalAlloc))
	report.capAllocs()
	f.GCPause = time.Duration(now.PauseTotalNs-r.since.PauseTotalNs) / time.Duration(p.frames())
	f.GCCycles = int(now.NumGC - r.since.NumGC)
	for back := range min(f.GCCycles, len(now.PauseNs)) {
		f.GCMaxPause = max(f.GCMaxPause, time.Duration(now.PauseNs[(int(now.NumGC)-1-back)%len(now.PauseNs)]))
	}

	runtime.GC()
	runtime.ReadMemStats(&now)
	report.HeapBytes = now.HeapAlloc
	runtime.KeepAlive(r) // and the world with it, which the caller may be done with
	return report
}

// Total returns the mean time that the passes of one kind take in a frame.
func (r Report) Total(kind Kind) (total time.Duration) {
	for _, pass := range r.Passes {
		if pass.Kind == kind {
			total += pass.Mean
		}
	}
	return total
}
