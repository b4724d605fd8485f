package profile

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem2d/tandem/internal/plumbing"
)

const (
	// A hitch takes twice as long as is usual, and at least this much longer.
	minHitch = 2 * time.Millisecond
	// The first frames have too few before them to tell what is usual.
	firstFrames = 4

	// The slowest frames are kept for a report, and the latest slow ones for a live display.
	slowestKept = 8
	latestKept  = firstFrames
	keptFrames  = slowestKept + latestKept
)

func isHitch(took, usual time.Duration) bool { return took-usual >= max(usual, minHitch) }

type frameClass uint8

const (
	firstFrame   frameClass = iota // steady for now, and classified later
	settledFrame                   // the one after those: the steady sums start again with it
	steadyFrame
	hitchFrame
)

// classify compares a frame with the third longest of those just before it. So a game
// that has become slower, or steps in only some frames, does not hitch for good.
func (r *Recorder) classify(took time.Duration) frameClass {
	h := &r.history
	if h.added < firstFrames {
		return firstFrame
	}
	if took >= minHitch {
		var room [16]time.Duration
		before := room[:min(h.added, len(room))]
		for i := range before {
			before[i] = h.moments[(h.added-1-i)%historyLength].Duration
		}
		if slices.Sort(before); isHitch(took, before[len(before)-3]) {
			return hitchFrame
		}
	}
	if r.settled {
		return steadyFrame
	}
	r.settled = true
	return settledFrame
}

// slowFrame is a frame that is kept whole. Each row holds its part, at the same index.
type slowFrame struct {
	number    int
	took      time.Duration // 0 in a free place
	events    plumbing.Events
	allocs    plumbing.Allocs
	collected bool
}

// slowFrames holds the slowest in no order, and then a ring of the latest.
type slowFrames struct {
	kept  [keptFrames]slowFrame
	added int
}

// keepIfSlow comes after the rows have ended the frame.
func (r *Recorder) keepIfSlow(totals *plumbing.Totals, class frameClass) {
	if class != hitchFrame && (class != firstFrame || totals.Duration < minHitch) {
		return
	}
	s, frame := &r.slow, slowFrame{number: r.history.added, took: totals.Duration, events: totals.Events}
	frame.allocs, frame.collected = r.memory.inFrame()
	keep := func(place int) {
		s.kept[place] = frame
		for row := range r.allRows {
			row.kept[place] = row.last
		}
	}
	keep(slowestKept + s.added%latestKept)
	s.added++
	quickest := 0
	for place := range slowestKept {
		if s.kept[place].took < s.kept[quickest].took {
			quickest = place
		}
	}
	if frame.took > s.kept[quickest].took {
		keep(quickest)
	}
}

// appendHitches appends the places of the kept frames that are hitches by what is now known to
// be usual, the slowest first. For the window they are the latest, as far back as the history goes.
func (r *Recorder) appendHitches(places []int, which int) []int {
	from, to, oldest := 0, slowestKept, 0
	if which == window {
		from, to, oldest = slowestKept, keptFrames, r.history.added-historyLength
	}
	kept, usual := &r.slow.kept, r.periods[run].usual()
	for place := from; place < to; place++ {
		if isHitch(kept[place].took, usual) && kept[place].number >= oldest {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, func(a, b int) int {
		return cmp.Or(cmp.Compare(kept[b].took, kept[a].took), kept[a].number-kept[b].number)
	})
	return places
}
