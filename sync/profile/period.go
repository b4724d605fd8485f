package profile

import (
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

// A recorder sums up two periods at once.
const (
	run    = iota // since Reset
	window        // the frames that Recent will describe next
	periodCount
)

// period holds the sums over some frames, but for those of the rows.
type period struct {
	whole    histogram
	total    Moment
	steady   steadySums
	hitches  int // but for any among the first frames
	dropping int // frames in which steps were dropped
	full     int // frames in full mode
	sampled  int // frames in which waste was measured
	waste    []waste
}

// steadySums leaves out the hitches, and the first frames once there are others.
type steadySums struct {
	frames int
	time   time.Duration
	events [plumbing.EventCount]int
}

func (p *period) add(m *Moment, events *plumbing.Events, class frameClass, sampled bool) {
	p.whole.add(m.Duration, 1)
	p.total.Step = m.Step
	p.total.Steps += m.Steps
	p.total.DroppedSteps += m.DroppedSteps
	p.total.DrawCalls += m.DrawCalls
	p.total.GPUTime += m.GPUTime
	p.total.Entities += m.Entities
	if m.DroppedSteps > 0 {
		p.dropping++
	}
	if m.Full {
		p.full++
	}
	if sampled {
		p.sampled++
	}
	if class == hitchFrame {
		p.hitches++
		return
	}
	if class == settledFrame {
		p.steady = steadySums{}
	}
	p.steady.frames++
	p.steady.time += m.Duration
	for event := range events {
		p.steady.events[event] += events[event].Count
	}
}

func (p *period) frames() int { return max(p.whole.count, 1) }

func (p *period) mean(total int) float64 { return float64(total) / float64(p.frames()) }

// usual returns the length of a steady frame.
func (p *period) usual() time.Duration { return p.steady.time / time.Duration(max(p.steady.frames, 1)) }

// usual returns what a row does in a steady frame. A nil row does nothing.
func (r *Recorder) usual(which int, row *row) work {
	if row == nil {
		return work{}
	}
	return row.periods[which].steady.over(r.periods[which].steady.frames)
}

func (r *Recorder) resetPeriod(which int) {
	for row := range r.allRows {
		row.periods[which] = rowPeriod{}
	}
	p := &r.periods[which]
	if p.waste == nil {
		p.waste = make([]waste, 0, maxWaste)
	}
	*p = period{waste: p.waste[:0]}
}

// sumUp returns the times and counts of a period, with the rows appended to passes.
func (r *Recorder) sumUp(which int, passes []PassReport) Report {
	p := &r.periods[which]
	for row := range r.allRows {
		total := &row.periods[which].total
		passes = append(passes, PassReport{
			Name: row.name, Kind: row.kind, Times: row.periods[which].times.times(),
			Visited: p.mean(total.Visited), Sent: p.mean(total.Sent), Bytes: p.mean(total.Bytes),
			Allocs: p.mean(total.allocs.Objects), AllocBytes: p.mean(total.allocs.Bytes),
			Queries: p.mean(total.queries), QueryTime: total.queryTime / time.Duration(p.frames()),
		})
	}
	return Report{
		Frames: p.whole.count,
		Passes: passes,
		Frame: FrameReport{
			Times:        p.whole.times(),
			Steps:        p.mean(p.total.Steps),
			DroppedSteps: p.mean(p.total.DroppedSteps),
			DrawCalls:    p.mean(p.total.DrawCalls),
			GPUTime:      p.total.GPUTime / time.Duration(p.frames()),
		},
	}
}
