package profile

import "slices"

const windowFrames = 60

// recent is the report of the last complete window. Its slices are reused.
type recent struct {
	report   Report
	complete bool
	since    memoryCounts

	// Words are made only when what they say has changed.
	diagnosed, worded []diagnosis
	findings          []Finding
	hitches           []Hitch
}

func (c *recent) prepare() {
	c.report.Passes = make([]PassReport, 0, maxRows+2)
	c.diagnosed = make([]diagnosis, 0, maxDiagnoses)
}

func (c *recent) reset(now memoryCounts) { c.complete, c.since, c.hitches = false, now, nil }

// Recent is [Recorder.Report] for a live display. It covers the last 60 frames and is
// renewed as often; its slices are valid until the next frame ends. Its hitches are the
// latest few of [Recorder.History], and appear at once. It leaves out the live heap and GC
// pauses, counts allocations as coarsely as the runtime publishes them, and itself
// allocates only to word a hitch or a finding that is new or has changed much.
func (r *Recorder) Recent() Report {
	c := &r.recent
	if !c.complete {
		r.sumUpWindow()
	}
	if !slices.EqualFunc(c.diagnosed, c.worded, diagnosis.resembles) {
		c.worded, c.findings = append(c.worded[:0], c.diagnosed...), r.word(c.diagnosed)
	}
	var room [latestKept]int
	places := r.appendHitches(room[:0], window)
	if !slices.EqualFunc(places, c.hitches, func(place int, h Hitch) bool { return r.slow.kept[place].number == h.Frame }) {
		c.hitches = r.hitchesAt(places)
	}
	c.report.Findings, c.report.Hitches = c.findings, c.hitches
	return c.report
}

func (r *Recorder) sumUpWindow() memoryCounts {
	c, p := &r.recent, &r.periods[window]
	c.report = r.sumUp(window, c.report.Passes[:0])
	c.diagnosed = r.analyze(window, c.diagnosed[:0])
	now, f := r.memory.read(), &c.report.Frame
	f.Allocs, f.AllocBytes = p.mean(now.Objects-c.since.Objects), p.mean(now.Bytes-c.since.Bytes)
	f.GCCycles = now.cycles - c.since.cycles
	return now
}

func (r *Recorder) closeWindow() {
	r.recent.since, r.recent.complete = r.sumUpWindow(), true
	r.resetPeriod(window)
}
