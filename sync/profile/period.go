package profile

import "time"

// A recorder sums up two periods at once.
const (
	run    = iota // since Reset
	window        // the frames that Recent will describe next
	periodCount
)

// period holds the sums over some frames, but for those of the rows.
type period struct {
	whole, other histogram
	total        Moment
	dropping     int // frames in which steps were dropped
	full         int // frames in full mode
	sampled      int // frames in which waste was measured
	waste        []waste
}

type rowPeriod struct {
	times histogram
	total Counts
}

func (p *period) add(m *Moment, sampled bool) {
	p.whole.add(m.Duration, 1)
	p.other.add(m.Other, 1)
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
}

func (p *period) frames() int { return max(p.whole.count, 1) }

func (p *period) mean(total int) float64 { return float64(total) / float64(p.frames()) }

func (r *Recorder) resetPeriod(which int) {
	for _, row := range r.rows {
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
	for _, row := range r.rows {
		sums := &row.periods[which]
		passes = append(passes, PassReport{
			row.name, row.kind, sums.times.times(), p.mean(sums.total.Visited), p.mean(sums.total.Sent), p.mean(sums.total.Bytes),
		})
	}
	return Report{
		Frames: p.whole.count,
		Passes: append(passes, PassReport{Name: Other, Kind: Bridge, Times: p.other.times()}),
		Frame: FrameReport{
			Times:        p.whole.times(),
			Steps:        p.mean(p.total.Steps),
			DroppedSteps: p.mean(p.total.DroppedSteps),
			DrawCalls:    p.mean(p.total.DrawCalls),
			GPUTime:      p.total.GPUTime / time.Duration(p.frames()),
		},
	}
}
