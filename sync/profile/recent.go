package profile

import (
	"runtime/metrics"
	"slices"
)

const windowFrames = 60

// recent is the report of the last complete window. Its slices are reused.
type recent struct {
	report         Report
	complete       bool
	judged, worded []verdict
	findings       []Finding

	// Reading these does not stop the world, as ReadMemStats does.
	memory [3]metrics.Sample
	since  memoryCounts
}

type memoryCounts struct{ allocs, bytes, cycles uint64 }

func (c *recent) prepare() {
	c.report.Passes = make([]PassReport, 0, maxRows+2)
	c.judged = make([]verdict, 0, maxVerdicts)
	c.memory = [...]metrics.Sample{{Name: "/gc/heap/allocs:objects"}, {Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
}

func (c *recent) reset() { c.complete, c.since = false, c.readMemory() }

func (c *recent) readMemory() memoryCounts {
	metrics.Read(c.memory[:])
	return memoryCounts{c.memory[0].Value.Uint64(), c.memory[1].Value.Uint64(), c.memory[2].Value.Uint64()}
}

// Recent is [Recorder.Report] for a live display. It covers the last 60 frames and is
// renewed as often; its slices are valid until the next frame ends. It leaves out the
// live heap and GC pauses, counts allocations as coarsely as the runtime publishes
// them, and itself allocates only to word a finding that is new or has changed much.
func (r *Recorder) Recent() Report {
	c := &r.recent
	if !c.complete {
		r.sumUpWindow()
	}
	if !slices.EqualFunc(c.judged, c.worded, verdict.resembles) {
		c.worded, c.findings = append(c.worded[:0], c.judged...), word(c.judged)
	}
	c.report.Findings = c.findings
	return c.report
}

func (r *Recorder) sumUpWindow() memoryCounts {
	c, p := &r.recent, &r.periods[window]
	c.report = r.sumUp(window, c.report.Passes[:0])
	c.judged = p.judge(&c.report, c.judged[:0])
	now, f := c.readMemory(), &c.report.Frame
	f.Allocs, f.AllocBytes = p.mean(int(now.allocs-c.since.allocs)), p.mean(int(now.bytes-c.since.bytes))
	f.GCCycles = int(now.cycles - c.since.cycles)
	return now
}

func (r *Recorder) closeWindow() {
	r.recent.since, r.recent.complete = r.sumUpWindow(), true
	r.resetPeriod(window)
}
