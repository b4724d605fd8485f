package profile

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// The drawing area of a plot, in the units of the page's viewBox.
const (
	plotHeight        = 200.0
	timelineWidth     = 680.0
	distributionWidth = 300.0
	distributionBins  = 40
)

type plot struct {
	columns []plotColumn
	ticks   []plotTick
}

type plotColumn struct {
	x, width float64
	tip      string
	parts    []plotPart
}

type plotPart struct {
	class     string
	y, height float64
}

type plotTick struct {
	at    float64
	label string
}

// timeline stacks the latest frames. Its scale ignores the slowest 2%, which are cut off and marked.
func timeline(r *Report) (p plot) {
	if len(r.history) == 0 {
		return p
	}
	var durations []time.Duration
	for _, m := range r.history {
		durations = append(durations, m.Duration)
	}
	slices.Sort(durations)
	tick := roundUp(durations[len(durations)-1-len(durations)/50] / 4)
	for i := range 5 {
		p.ticks = append(p.ticks, plotTick{plotHeight * (1 - float64(i)/4), (tick * time.Duration(i)).String()})
	}
	width := timelineWidth / float64(len(r.history))
	for i, m := range r.history {
		column := plotColumn{x: float64(i) * width, width: width, tip: fmt.Sprintf(
			"frame %d: %s\nbridge %s, backend %s, user %s, other %s\nsteps %d, dropped %d",
			r.Frames-len(r.history)+i, short(m.Duration), short(m.Bridge), short(m.Backend), short(m.User), short(m.Other), m.Steps, m.DroppedSteps)}
		room := plotHeight
		for layer, d := range [...]time.Duration{m.Bridge, m.Backend, m.User, m.Other} {
			height := min(plotHeight*float64(d)/float64(4*tick), room)
			room -= height
			column.parts = append(column.parts, plotPart{layerNames()[layer], room, height})
		}
		if m.Duration > 4*tick || m.DroppedSteps > 0 {
			column.parts = append(column.parts, plotPart{"alarm", -6, 4})
		}
		p.columns = append(p.columns, column)
	}
	return p
}

// distribution counts all the frames by their duration. The last bin holds those beyond the axis too.
func distribution(r *Report) (p plot) {
	if r.durations == nil || r.Frames == 0 {
		return p
	}
	half := roundUp(r.Frame.P99 / 2)
	var bins [distributionBins]int
	for bucket, n := range r.durations.buckets {
		bins[min(middleOf(bucket)*distributionBins/(2*half), distributionBins-1)] += int(n)
	}
	for i := range 3 {
		p.ticks = append(p.ticks, plotTick{distributionWidth * float64(i) / 2, (half * time.Duration(i)).String()})
	}
	const pitch = distributionWidth / distributionBins
	for i, n := range bins {
		if n > 0 {
			height := max(plotHeight*float64(n)/float64(slices.Max(bins[:])), 1)
			p.columns = append(p.columns, plotColumn{
				x: float64(i) * pitch, width: pitch - 1, parts: []plotPart{{"frames", plotHeight - height, height}},
				tip: fmt.Sprintf("%d frames from %s", n, short(2*half*time.Duration(i)/distributionBins)),
			})
		}
	}
	return p
}

// roundUp returns the next duration that reads well on an axis.
func roundUp(d time.Duration) time.Duration {
	d = max(d, 10)
	unit := math.Pow(10, math.Floor(math.Log10(float64(d))))
	for _, factor := range [...]float64{1, 1.5, 2, 2.5, 3, 4, 5, 7.5} {
		if round := time.Duration(factor * unit); round >= d {
			return round
		}
	}
	return time.Duration(10 * unit)
}
