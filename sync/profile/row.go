package profile

import (
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

type rowKey struct {
	name string
	kind Kind
}

// The rows that some findings are about.
var (
	otherKey      = rowKey{Other, Bridge}
	propagateKey  = rowKey{"transform.propagate", Bridge}
	stepKey       = rowKey{"physics.step", Backend}
	queryKey      = rowKey{plumbing.QueryPass, Bridge}
	renderPushKey = rowKey{"render.push", Bridge}
)

// row is a pass, a system or a section.
type row struct {
	rowKey
	declared   bool
	open, last work // in the frame being recorded, and the one before
	uncounted  bool // the allocations of some open span are unknown
	allocs     allocRate
	periods    [periodCount]rowPeriod
	kept       [keptFrames]work
	explained  time.Duration // scratch: how much of its time the findings so far are about
}

// work is what a row did in a frame, or in several.
type work struct {
	time time.Duration
	Counts
	allocs    plumbing.Allocs
	queries   int           // that it asked
	queryTime time.Duration // which is not in its own
}

func (w *work) add(more *work) {
	w.time += more.time
	w.Visited, w.Sent, w.Bytes = w.Visited+more.Visited, w.Sent+more.Sent, w.Bytes+more.Bytes
	w.allocs.Add(more.allocs)
	w.queries, w.queryTime = w.queries+more.queries, w.queryTime+more.queryTime
}

// over returns the mean of a sum over so many frames, with its counts rounded.
func (w work) over(frames int) work {
	frames = max(frames, 1)
	mean := func(total int) int { return (total + frames/2) / frames }
	return work{
		w.time / time.Duration(frames), Counts{mean(w.Visited), mean(w.Sent), mean(w.Bytes)},
		plumbing.Allocs{Objects: mean(w.allocs.Objects), Bytes: mean(w.allocs.Bytes)},
		mean(w.queries), w.queryTime / time.Duration(frames),
	}
}

type rowPeriod struct {
	times         histogram
	total, steady work
}

func (r *row) endFrame(class frameClass, counted bool) {
	if counted && !r.uncounted {
		r.allocs.add(r.open.allocs)
	} else {
		r.open.allocs = r.allocs.usual
	}
	for i := range r.periods {
		p := &r.periods[i]
		p.times.add(r.open.time, 1)
		p.total.add(&r.open)
		if class == settledFrame {
			p.steady = work{}
		}
		if class != hitchFrame {
			p.steady.add(&r.open)
		}
	}
	r.last, r.open, r.uncounted = r.open, work{}, false
}
