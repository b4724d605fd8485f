package profile

import (
	"iter"
	"time"
)

// HistoryLength is how many frames a recorder remembers one by one.
const HistoryLength = 360

// Moment is one past frame, with its time split by whose it was. Where parallel
// systems overlap the time counts once, so the four parts add up to the Duration.
type Moment struct {
	Frame
	Bridge, Backend, User, Other time.Duration
}

// history is a ring of the latest frames.
type history struct {
	moments [HistoryLength]Moment
	added   int
}

func (h *history) add(m Moment) {
	h.moments[h.added%HistoryLength] = m
	h.added++
}

// History yields up to [HistoryLength] of the latest frames, oldest first, each
// with its age: 0 for the latest. It allocates nothing.
func (r *Recorder) History() iter.Seq2[int, Moment] {
	return func(yield func(int, Moment) bool) {
		h := &r.history
		for i := max(h.added-HistoryLength, 0); i < h.added; i++ {
			if !yield(h.added-1-i, h.moments[i%HistoryLength]) {
				return
			}
		}
	}
}
