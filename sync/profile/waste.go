package profile

import "slices"

const (
	// Waste is measured in the first frames, so that a short run has findings too,
	// and then once in a prime number of them, so that it misses no short cycle.
	firstSamples   = 4
	sampleInterval = 13
	maxWaste       = 128
)

// waste is the evidence against one component, and for idle writes one system.
type waste struct {
	kind              FindingKind
	system, component string
	// sides are the rows marked and those unchanged, or the additions and the removals.
	sides [2]tally
	// readers are the first rows that were seen to go through the component's changes.
	readers [6]*row
}

// tally is a count over the sampled frames.
type tally struct {
	total  int
	frames int // in which it grew
	latest int // the last of those, counted from 1
}

func (t *tally) add(n, frame int) {
	if t.total += n; n > 0 && t.latest != frame {
		t.frames, t.latest = t.frames+1, frame
	}
}

// habitual tells a habit from a burst. A fixed step may run in only some of the frames.
func habitual(frames, sampled int) bool { return frames >= max(2, sampled/3) }

func (r *Recorder) recordWaste(about waste, first, second int) {
	for i := range r.periods {
		p := &r.periods[i]
		evidence := p.evidence(about)
		evidence.sides[0].add(first, p.sampled+1)
		evidence.sides[1].add(second, p.sampled+1)
	}
}

func (r *Recorder) recordReader(reader *row, component string) {
	for i := range r.periods {
		for k := range r.periods[i].waste {
			w := &r.periods[i].waste[k]
			if free := slices.Index(w.readers[:], nil); w.component == component && free >= 0 && !slices.Contains(w.readers[:], reader) {
				w.readers[free] = reader
			}
		}
	}
}

// evidence finds or starts an entry. When there is no room, the one with the least to show goes.
func (p *period) evidence(about waste) *waste {
	at := slices.IndexFunc(p.waste, func(w waste) bool {
		return w.component == about.component && w.system == about.system && w.kind == about.kind
	})
	switch {
	case at >= 0:
	case len(p.waste) < maxWaste:
		at, p.waste = len(p.waste), append(p.waste, about)
	default:
		at = 0
		for i := range p.waste {
			if p.waste[i].wasted() < p.waste[at].wasted() {
				at = i
			}
		}
		p.waste[at] = about
	}
	return &p.waste[at]
}

func (w *waste) wasted() int { return min(w.sides[0].total, w.sides[1].total) }
