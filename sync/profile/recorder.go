// Package profile turns the times and counts of a frame's passes into statistics.
//
// Give a [Recorder] to a frame, run it, and ask for a [Report], which prints as a
// table or encodes as JSON. A recorder's memory does not grow with the number of frames.
package profile

import (
	"runtime"
	"time"
)

// Kind says whose time a pass is.
type Kind string

const (
	// Bridge is Tandem's own work.
	Bridge Kind = "bridge"
	// Backend is time inside a physics engine or a renderer.
	Backend Kind = "backend"
	// User is a game's system.
	User Kind = "user"
)

// Other names the row that holds the time for which no pass accounts.
const Other = "other"

// Counts is the work of a pass: rows looked at, records handed on, and their size.
type Counts struct{ Visited, Sent, Bytes int }

// Span is one run of one pass. A pass may run several times in a frame.
type Span struct {
	Name     string
	Kind     Kind
	Start    time.Time
	Duration time.Duration
	// Worker is 0 for the goroutine that runs the frame.
	Worker int
	Counts
}

// Frame is what is known of a frame as a whole when it ends.
type Frame struct {
	Duration time.Duration
	// Steps ran, and DroppedSteps were due but beyond the cap on catching up.
	Steps, DroppedSteps int
	DrawCalls           int
	GPUTime             time.Duration
}

// Recorder gathers spans frame by frame. One goroutine uses it at a time.
type Recorder struct {
	rows    []*row
	byName  map[rowKey]*row
	other   row
	whole   histogram
	total   Frame
	busy    intervals
	since   runtime.MemStats
	history history
}

type rowKey struct {
	name string
	kind Kind
}

type row struct {
	rowKey
	times       histogram
	open        time.Duration // in the frame being recorded
	openCounts  Counts
	last, total Counts
}

// NewRecorder returns a recorder with no frames.
func NewRecorder() *Recorder {
	r := &Recorder{byName: map[rowKey]*row{}, other: row{rowKey: rowKey{Other, Bridge}}}
	r.Reset()
	return r
}

// Declare gives a pass its row, in this order, whether or not it ever runs.
func (r *Recorder) Declare(name string, kind Kind) { r.row(rowKey{name, kind}) }

func (r *Recorder) row(key rowKey) *row {
	found := r.byName[key]
	if found == nil {
		found = &row{rowKey: key}
		found.times.add(0, r.whole.count) // it took no time in the frames so far
		r.byName[key], r.rows = found, append(r.rows, found)
	}
	return found
}

// Record adds a span to the frame in progress.
func (r *Recorder) Record(span Span) {
	row := r.row(rowKey{span.Name, span.Kind})
	row.open += span.Duration
	row.openCounts.add(span.Counts)
	r.busy.add(span.Start, span.Duration)
}

// EndFrame closes the frame in progress.
func (r *Recorder) EndFrame(frame Frame) {
	for _, row := range r.rows {
		row.times.add(row.open, 1)
		row.total.add(row.openCounts)
		row.open, row.last, row.openCounts = 0, row.openCounts, Counts{}
	}
	r.other.times.add(max(frame.Duration-r.busy.takeCovered(), 0), 1)
	r.whole.add(frame.Duration, 1)
	r.total.Steps += frame.Steps
	r.total.DroppedSteps += frame.DroppedSteps
	r.total.DrawCalls += frame.DrawCalls
	r.total.GPUTime += frame.GPUTime
}

// Last returns the counts of the named pass in the latest frame. It panics if
// there is no such pass, so that a misspelt name never reads as no work.
func (r *Recorder) Last(name string) Counts {
	for _, row := range r.rows {
		if row.name == name {
			return row.last
		}
	}
	panic("profile: no pass is named " + name + "; Report lists those that there are")
}

// Reset forgets the frames so far, as after a warm-up.
func (r *Recorder) Reset() {
	for _, row := range r.rows {
		row.times, row.total = histogram{}, Counts{}
	}
	r.other.times, r.whole, r.total = histogram{}, histogram{}, Frame{}
	runtime.ReadMemStats(&r.since)
}

func (c *Counts) add(more Counts) {
	c.Visited += more.Visited
	c.Sent += more.Sent
	c.Bytes += more.Bytes
}
