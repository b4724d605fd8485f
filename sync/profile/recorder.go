// Package profile answers the question of why a frame is slow.
//
// Give a [Recorder] to a frame and run it. Then:
//
//   - [Recorder.Report] sums up the run, with a [Finding] for each cause of lost time
//     and a [Hitch] for each of the slowest frames. It prints as a table, encodes as JSON,
//     and [WriteHTML] makes a page of it.
//   - [Recorder.Recent] and [Recorder.History] feed a live display, such as package hud.
//   - [Recorder.Trace] streams every span to a file for Perfetto.
//
// A recorder's memory does not grow with the number of frames or of names.
package profile

import (
	"io"
	"runtime"
	"slices"
	"time"
)

// Kind says whose time a pass is.
type Kind string

const (
	// Bridge is Tandem's own work.
	Bridge Kind = "bridge"
	// Backend is time inside a physics engine, a renderer or another mirror's backend.
	Backend Kind = "backend"
	// User is a game's system.
	User Kind = "user"
)

// Other names the row that holds the time for which no pass accounts.
const Other = "other"

// Names beyond the first maxRows share one row.
const (
	maxRows      = 256
	overflowName = "(more systems)"
)

// Counts is the work of a pass: rows looked at, records handed on, and their size.
type Counts struct{ Visited, Sent, Bytes int }

// Recorder gathers the times and counts of a frame's passes and systems. One goroutine uses it at a time.
// It keeps the world that it last recorded alive until a Reset, so that a report's heap includes it.
type Recorder struct {
	rows   []*row
	byName map[rowKey]*row
	other  row
	busy   intervals
	frame  io.Closer // only to keep it alive

	untilCount time.Duration // of frames, before allocations may be counted again

	periods [periodCount]period
	history history
	settled bool // a steady frame has followed the first ones
	slow    slowFrames
	memory  memoryWatch
	recent  recent
	tracer  *tracer
	since   runtime.MemStats
}

// NewRecorder returns a recorder with no frames.
func NewRecorder() *Recorder {
	r := &Recorder{byName: map[rowKey]*row{}, other: row{rowKey: otherKey}}
	r.recent.prepare()
	r.Reset()
	return r
}

func (r *Recorder) row(key rowKey) *row {
	found := r.byName[key]
	if found == nil && len(r.rows) >= maxRows {
		key = rowKey{overflowName, User}
		found = r.byName[key]
	}
	if found == nil {
		found = &row{rowKey: key}
		for i := range r.periods {
			found.periods[i].times.add(0, r.periods[i].whole.count) // it took no time in the frames so far
		}
		r.byName[key], r.rows = found, append(r.rows, found)
	}
	return found
}

// allRows yields the rows, and last the one for the time that they leave.
func (r *Recorder) allRows(yield func(*row) bool) {
	for _, row := range r.rows {
		if !yield(row) {
			return
		}
	}
	yield(&r.other)
}

// Last returns the counts of the named pass in the latest frame. It panics if
// there is no such pass, so that a misspelt name never reads as no work.
func (r *Recorder) Last(name string) Counts {
	for _, row := range r.rows {
		if row.name == name {
			return row.last.Counts
		}
	}
	panic("profile: no pass is named " + name + "; Report lists those that there are")
}

// Reset forgets the frames so far, as after a warm-up. If the rows have run out,
// it forgets the systems' names too.
func (r *Recorder) Reset() {
	if len(r.rows) > maxRows {
		r.dropRows()
	}
	for row := range r.allRows {
		row.allocs.heavy = false // the rate stays: a system that runs beside others is seldom counted
	}
	r.resetPeriod(run)
	r.resetPeriod(window)
	r.history.added, r.settled, r.slow, r.frame = 0, false, slowFrames{}, nil
	r.recent.reset(r.memory.update())
	runtime.ReadMemStats(&r.since)
}

func (r *Recorder) dropRows() {
	r.rows = slices.DeleteFunc(r.rows, func(row *row) bool { return !row.declared })
	clear(r.byName)
	for _, row := range r.rows {
		r.byName[row.rowKey] = row
	}
}
