package profile

import (
	"iter"
	"time"
)

// historyLength is how many frames a recorder remembers one by one.
const historyLength = 360

// Moment is one past frame.
type Moment struct {
	Start    time.Time
	Duration time.Duration
	// Bridge, Backend, User and Other split the Duration by whose time it was. Where
	// parallel systems overlap the time counts once, so the four add up to it.
	Bridge, Backend, User, Other time.Duration
	// Step is the length of a fixed step.
	Step time.Duration
	// Steps ran, and DroppedSteps were due but beyond the cap on catching up.
	Steps, DroppedSteps int
	DrawCalls           int
	GPUTime             time.Duration
	Entities            int
	// Full says that the frame compared every row, and ignored the dirty flags.
	Full bool
}

// history is a ring of the latest frames.
type history struct {
	moments [historyLength]Moment
	added   int
}

func (h *history) add(m Moment) {
	h.moments[h.added%historyLength] = m
	h.added++
}

// History yields the latest frames, up to a limit of at least 360, oldest first, each
// with its age: 0 for the latest. It allocates nothing.
func (r *Recorder) History() iter.Seq2[int, Moment] {
	return func(yield func(int, Moment) bool) {
		h := &r.history
		for i := max(h.added-historyLength, 0); i < h.added; i++ {
			if !yield(h.added-1-i, h.moments[i%historyLength]) {
				return
			}
		}
	}
}
